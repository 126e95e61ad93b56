//! Lays the views out on one SVG page, with a legend.

use std::collections::HashSet;

use glam::{DVec2, IVec2};

use super::Drawing;
use super::drawing::Figure;
use super::view::{Extent, VIEWS, View, round_length};
use crate::collider::{State, Word};
use crate::diagnostic::printable;

// In pixels.
const PANEL_WIDTH: f64 = 480.0;
const GUTTER: f64 = 12.0;
const PAGE_WIDTH: f64 = 2.0 * PANEL_WIDTH + 3.0 * GUTTER;
/// The most room that wires get in a panel.
const ROOM: DVec2 = DVec2::new(440.0, 340.0);
/// What a panel has above and below its wires, for its name, axes and scale bar.
const HEAD: f64 = 36.0;
const FOOT: f64 = 56.0;
const LINE_HEIGHT: f64 = 20.0;
const LONGEST_BAR: f64 = 140.0;
/// Wires are written in hundredths of a pixel, which leaves room to zoom in.
const FINENESS: f64 = 100.0;

const STYLE: &str = "\
text{font:13px sans-serif;fill:#424a53}
.name{font-weight:bold}
.axis{font-size:11px;text-anchor:middle}
.end{text-anchor:end}
.panel{fill:#f6f8fa;stroke:#d0d7de}
path{fill:none;stroke-linecap:round;stroke-linejoin:round}
.mark{stroke:#424a53}
.solid{stroke:#0969da}
.trigger{stroke:#e16f00}
.part{stroke:#1a7f37;opacity:.45}
.off{stroke:#57606a;opacity:.3}
g>g:hover{stroke:#cf222e;opacity:1}";

/// The whole picture. `title` names the map.
pub(crate) fn svg(drawing: &Drawing, title: &str) -> String {
    let extent = VIEWS.map(|view| view.extent(drawing));
    let [top, isometric, front, side] = extent.map(|extent| (ROOM / extent.size).min_element());
    // The three straight views share a scale, so that they can be compared.
    let straight = top.min(front).min(side);
    let scales = [straight, isometric, straight, straight];

    let (mut body, mut y) = (String::new(), GUTTER);
    for row in [[0, 1], [2, 3]] {
        let [left, right] = row.map(|index| extent[index].size.y * scales[index]);
        let size = DVec2::new(PANEL_WIDTH, HEAD + left.max(right).round() + FOOT);
        for (index, x) in row.into_iter().zip([GUTTER, 2.0 * GUTTER + PANEL_WIDTH]) {
            let (view, extent, scale) = (VIEWS[index], extent[index], scales[index]);
            body += &Panel { view, extent, scale, corner: DVec2::new(x, y), size }.draw(drawing);
        }
        y += size.y + GUTTER;
    }
    body += &legend(drawing, y + GUTTER);
    let height = y + GUTTER + LINE_HEIGHT * drawing.left_out.len().max(1) as f64;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{PAGE_WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {PAGE_WIDTH} {height}\">\n<title>{}</title>\n<style>\n{STYLE}\n</style>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n",
        escaped(title)
    )
}

struct Panel {
    view: View,
    extent: Extent,
    /// Pixels to the meter.
    scale: f64,
    corner: DVec2,
    size: DVec2,
}

impl Panel {
    fn draw(&self, drawing: &Drawing) -> String {
        let Self { view: View { name, .. }, corner: DVec2 { x, y }, size, .. } = *self;
        let mut svg = format!(
            "<rect class=\"panel\" x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{}\" rx=\"6\"/>\n",
            size.x, size.y
        );
        svg += &text("name", self.corner + DVec2::new(12.0, 22.0), name);
        svg += &format!(
            "<g id=\"{}\" transform=\"translate({} {}) scale({})\" stroke-width=\"{}\">\n",
            name.to_lowercase(),
            x + size.x / 2.0,
            y + (HEAD + size.y - FOOT) / 2.0,
            FINENESS.recip(),
            // Thousands of shapes at full weight would be a blot.
            FINENESS * if drawing.shape_count() + drawing.part_count() > 500 { 0.25 } else { 1.0 },
        );
        // Triggers often lie on a solid's edges, and must not be hidden by them.
        for state in [None, Some(State::Off), Some(State::Solid), Some(State::Trigger)] {
            let figures = drawing.figures.iter().filter(|figure| figure.state == state);
            svg.extend(figures.map(|figure| {
                let (name, path) = (escaped(&figure.name), self.path(figure));
                format!(
                    "<g class=\"{}\"><title>{name}</title><path d=\"{path}\"/></g>\n",
                    class(state)
                )
            }));
        }
        svg + "</g>\n" + &self.axes() + &self.scale_bar()
    }

    /// Path data that has each stroke once: seen along an axis, most edges hide another.
    fn path(&self, figure: &Figure) -> String {
        let (mut data, mut drawn, mut pen) = (String::new(), HashSet::new(), None);
        for line in figure.wires.iter().flat_map(|wire| wire.lines(self.view.sight)) {
            let points = line.into_iter().map(|point| {
                let offset = self.view.project(point) - self.extent.middle;
                (offset * self.scale * FINENESS).round().as_ivec2()
            });
            let points: Vec<IVec2> = points.collect();
            for (&from, &to) in points.iter().zip(&points[1..]) {
                // A shape too small to see still leaves a dot.
                let is_needless = from == to && pen.is_some();
                if is_needless || drawn.contains(&(to, from)) || !drawn.insert((from, to)) {
                    continue;
                }
                if pen.replace(to) != Some(from) {
                    data += &format!("M{} {}", from.x, from.y);
                }
                data += &format!("L{} {}", to.x, to.y);
            }
        }
        data
    }

    /// Shows where the world's axes point.
    fn axes(&self) -> String {
        let axes = self.view.axes;
        // Placed so that the lowest and leftmost tip is the same in every panel.
        let reach = axes
            .into_iter()
            .fold(DVec2::ZERO, |reach, axis| DVec2::new(reach.x.min(axis.x), reach.y.max(axis.y)));
        let origin = self.corner + DVec2::new(16.0, self.size.y - 14.0) - reach * 24.0;
        let shown = axes.into_iter().zip(["X", "Y", "Z"]).filter(|(axis, _)| *axis != DVec2::ZERO);
        let arrows = shown.map(|(axis, name)| {
            let label = origin + axis * 24.0 + DVec2::Y * 4.0;
            stroke("mark", &[origin, origin + axis * 16.0]) + &text("axis", label, name)
        });
        arrows.collect()
    }

    fn scale_bar(&self) -> String {
        let (meters, label) = round_length(LONGEST_BAR / self.scale);
        let right = self.corner + self.size - DVec2::splat(14.0);
        let (left, tick) = (right - DVec2::X * meters * self.scale, DVec2::Y * 5.0);
        stroke("mark bar", &[left - tick, left, right, right - tick])
            + &text("end", left - DVec2::X * 8.0, &label)
    }
}

/// The colour and the count of each state on the left, and what is not drawn on the right.
fn legend(drawing: &Drawing, y: f64) -> String {
    let mut svg = String::new();
    let states = [State::Solid, State::Trigger, State::Off].map(Some).into_iter();
    for (column, state) in (0..).zip(states.chain((drawing.part_count() > 0).then_some(None))) {
        let figures = drawing.figures.iter().filter(|figure| figure.state == state);
        let count: usize = figures.map(|figure| figure.wires.len()).sum();
        let at = DVec2::new(2.0 * GUTTER + 150.0 * f64::from(column), y);
        let sample = [(0, 0), (20, 0), (20, -10), (0, -10), (0, 0)];
        svg += &stroke(class(state), &sample.map(|corner| at + IVec2::from(corner).as_dvec2()));
        svg += &text(
            "key",
            at + DVec2::X * 28.0,
            &format!("{count} {}", state.map_or("part bounds", State::word)),
        );
    }
    for (line, omission) in (0..).zip(drawing.omissions()) {
        let at = DVec2::new(PAGE_WIDTH - 2.0 * GUTTER, y + LINE_HEIGHT * f64::from(line));
        svg += &text("end", at, &format!("Not drawn: {omission}"));
    }
    svg
}

fn class(state: Option<State>) -> &'static str {
    state.map_or("part", State::word)
}

fn stroke(class: &str, points: &[DVec2]) -> String {
    let points: Vec<String> = points.iter().map(|at| format!("{:.1} {:.1}", at.x, at.y)).collect();
    format!("<path class=\"{class}\" d=\"M{}\"/>\n", points.join("L"))
}

fn text(class: &str, at: DVec2, words: &str) -> String {
    format!("<text class=\"{class}\" x=\"{:.0}\" y=\"{:.0}\">{words}</text>\n", at.x, at.y)
}

/// Users' text as the content of an element. XML cannot hold control characters at all.
fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
