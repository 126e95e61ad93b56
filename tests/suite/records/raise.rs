use dhmap::{Edit, Error, Filter, Map, OwnerKind};

pub(crate) fn raise_crates(map: &mut Map) -> Result<(), Error> {
    let crates = Filter::new().with_kind(OwnerKind::Brush).with_name("crate*")?;
    let mut edits = Vec::new();
    for brush in map.records().filter(|record| record.matches(&crates)) {
        let (Some(label), Some(y)) = (brush.id().or(brush.name()), brush.get("/position/1")?)
        else {
            continue;
        };
        // The engine's 32 bits keep 0.14 + 1 from coming out as 1.1400000000000001.
        let raised = (y.as_f64().unwrap_or(0.0) + 1.0) as f32;
        let patch = format!(r#"{{ "op": "replace", "path": "/position/1", "value": {raised} }}"#);
        edits.push(Edit::patch(&*label, patch.parse()?));
    }
    map.apply(edits).map(drop)
}
