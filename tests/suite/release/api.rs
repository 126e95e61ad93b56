//! Lists the public API from the source, so that a change to it shows as a changed snapshot.
//!
//! The lint `unreachable_pub` makes sure that `pub` means public. Rustdoc's JSON would need a
//! nightly toolchain of one date.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, Type, Visibility, parse_quote};

use super::files;
use crate::support::{root, snapshot};

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn keep_promises(attributes: &mut Vec<Attribute>) {
    attributes.retain(|own| {
        ["derive", "non_exhaustive", "cfg"].iter().any(|name| own.path().is_ident(name))
    });
}

/// An item on one line, without its body.
fn spell(item: Item) -> String {
    let text =
        prettyplease::unparse(&syn::File { shebang: None, attrs: vec![], items: vec![item] });
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.replace("( ", "(").replace(", )", ")").replace(", }", " }").replace(" {}", "")
}

fn public_fields(fields: &mut Fields, is_variant: bool) {
    fields.iter_mut().for_each(|field| keep_promises(&mut field.attrs));
    if !is_variant {
        let public = fields.iter().filter(|field| is_public(&field.vis));
        *fields = Fields::Named(parse_quote!({ #(#public),* }));
    }
}

/// The lines for a type, a function or an export, each of which can only be kept or broken.
fn declared(item: Item, module: &str) -> Vec<String> {
    match item {
        Item::Struct(mut item) if is_public(&item.vis) => {
            keep_promises(&mut item.attrs);
            public_fields(&mut item.fields, false);
            vec![format!("{}: {}", item.ident.clone(), spell(item.into()))]
        }
        Item::Enum(mut item) if is_public(&item.vis) => {
            keep_promises(&mut item.attrs);
            let variants = std::mem::take(&mut item.variants).into_iter().map(|mut variant| {
                keep_promises(&mut variant.attrs);
                public_fields(&mut variant.fields, true);
                spell(parse_quote!(enum _Of { #variant })).replace("enum _Of", "variant")
            });
            let (name, lines) = (item.ident.to_string(), variants.chain([spell(item.into())]));
            lines.map(|line| format!("{name}: {line}")).collect()
        }
        Item::Fn(item) if is_public(&item.vis) => {
            let signature = item.sig;
            vec![format!("{module}: {}", spell(parse_quote!(pub #signature {})))]
        }
        Item::Type(mut item) if is_public(&item.vis) => {
            keep_promises(&mut item.attrs);
            vec![format!("{module}: {}", spell(item.into()))]
        }
        Item::Use(mut item) if is_public(&item.vis) => {
            keep_promises(&mut item.attrs);
            vec![format!("{module}: {}", spell(item.into()))]
        }
        Item::Mod(mut item) if is_public(&item.vis) => {
            keep_promises(&mut item.attrs);
            vec![format!("{module}: {}", spell(item.into()))]
        }
        // `words!` holds an enum whose discriminants are its words.
        Item::Macro(item) if item.mac.path.is_ident("words") => {
            declared(item.mac.parse_body().unwrap(), module)
        }
        Item::Macro(item) if item.mac.path.is_ident("kinds") => {
            let variants = item.mac.tokens;
            declared(parse_quote!(pub enum Kind { #variants }), module)
        }
        _ => vec![],
    }
}

/// No trait of this crate is public.
fn is_own_trait(name: &str) -> bool {
    static SOURCE: LazyLock<String> = LazyLock::new(|| {
        let paths = files(&root().join("src"), "rs");
        paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
    });
    assert!(!SOURCE.contains("pub trait "));
    [" ", ":", "<"].iter().any(|end| SOURCE.contains(&format!(" trait {name}{end}")))
}

fn implemented(mut block: ItemImpl, public_types: &BTreeSet<String>) -> Vec<String> {
    let Type::Path(own) = &*block.self_ty else { return vec![] };
    let name = own.path.segments.last().unwrap().ident.to_string();
    let items = std::mem::take(&mut block.items);
    keep_promises(&mut block.attrs);
    let lines = match &block.trait_ {
        _ if !public_types.contains(&name) => vec![],
        Some((_, path, _)) if is_own_trait(&path.segments[0].ident.to_string()) => vec![],
        Some(_) => vec![spell(block.into())],
        None => {
            let public = items.into_iter().filter_map(|item| match item {
                ImplItem::Fn(syn::ImplItemFn { vis, sig, .. }) if is_public(&vis) => {
                    Some(parse_quote!(pub #sig {}))
                }
                ImplItem::Const(syn::ImplItemConst { vis, ident, ty, .. }) if is_public(&vis) => {
                    Some(parse_quote!(pub const #ident: #ty = _;))
                }
                _ => None,
            });
            public.map(|item| spell(item).replace("(mut self", "(self")).collect()
        }
    };
    lines.into_iter().map(|line| format!("{name}: {line}")).collect()
}

/// Each top folder apart, since two of them can have types of one name.
fn listing(folder: &str) -> BTreeSet<String> {
    let paths = files(&root().join("src").join(folder), "rs");
    let parse = |path| syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap().items;
    let items: Vec<Item> = paths.iter().flat_map(parse).collect();
    let mut lines: BTreeSet<String> =
        items.iter().flat_map(|item| declared(item.clone(), "(module)")).collect();

    let mut types: BTreeSet<String> =
        lines.iter().map(|line| line.split(':').next().unwrap().into()).collect();
    // `Map` has methods in several folders, and the others come out of macros.
    types.extend(["Map", "Layout", "Code"].map(String::from));
    for item in items {
        if let Item::Impl(block) = item {
            lines.extend(implemented(block, &types));
        }
    }
    lines
}

#[test]
fn the_public_api_is_as_listed() {
    let folders = std::iter::once("lib.rs".to_owned()).chain(super::structure::folders());
    let sections = folders.filter(|folder| folder != "cli").map(|folder| {
        let lines: String = listing(&folder).iter().map(|line| format!("{line}\n")).collect();
        if lines.is_empty() { lines } else { format!("## {folder}\n{lines}\n") }
    });
    let api: String = sections.collect();
    assert!(api.contains("Map: pub fn apply(") && !api.contains("transact"));
    assert!(!api.contains("rowan") && !api.contains("logos"));
    snapshot("release", "public api", &api);
}

#[test]
fn the_codes_and_the_layout_s_fields_are_as_listed() {
    let codes =
        dhmap::Code::ALL.iter().map(|code| format!("{code:?} = {} {code}\n", code.severity()));
    let codes: BTreeSet<String> = codes.collect();
    assert_eq!(codes.len(), dhmap::Code::ALL.len());
    snapshot("release", "codes", &codes.into_iter().collect::<String>());
    snapshot("release", "layout", &format!("{:#?}", dhmap::Layout::default()));
}

#[test]
fn the_main_types_cross_threads() {
    fn crosses<T: Send + Sync + std::fmt::Debug>(value: T) -> String {
        std::thread::scope(|scope| scope.spawn(move || format!("{value:?}")).join().unwrap())
    }
    let map = dhmap::Map::parse(r#"{ "$type": "boxBrush", "name": "pier" }"#).unwrap();
    let shown = crosses((
        (map.owner("pier"), map.owner("none"), map.document(), map.diff(&map)),
        (dhmap::Edit::disable("pier"), dhmap::Patch::parse("[]"), dhmap::MapFile::open("")),
        (dhmap::editor::Editor::new(map.clone()), dhmap::migrate::Migration::new(["maps"])),
        dhmap::syntax::Tree::parse("1"),
    ));
    assert!(shown.contains("pier"));
}
