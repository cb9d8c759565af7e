//! An evaluation as one HTML file, with its pictures inside.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::examiner::Illustration;
use super::figures::{Figures, PropertyFigures};
use crate::vision::Picture;

/// A cell of the confusion matrix is tinted by its share of the row, to this power, so that rare mistakes show.
const TINT_EXPONENT: f64 = 0.4;
/// The opacity of the strongest tint. More would hide the number.
const STRONGEST_TINT: f64 = 0.7;
/// Out of 100. The pictures are inside the page, so more makes it slow to open.
const JPEG_QUALITY: i32 = 80;

/// One of the worst pictures.
pub struct Case {
    pub name: String,
    pub mistakes: usize,
    pub illustration: Illustration,
    /// Why it gave no reading, if it gave none.
    pub failure: Option<String>,
}

pub fn page(title: &str, figures: &Figures, worst: &[Case]) -> Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { "Kibitz on " (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { "Kibitz on " (title) }
                table { @for (name, value) in figures.headlines() { tr { th { (name) } td { (value) } } } }
                @for property in &figures.properties {
                    h2 { (property.heading()) }
                    table {
                        @for [name, values @ ..] in property.class_table() {
                            tr { th { (name) } @for value in values { td { (value) } } }
                        }
                    }
                    p { "In the confusion matrix, rows are the truth and columns the reading." }
                    (matrix(property))
                }
                h2 { "The worst pictures" }
                p { "Mistakes are outlined. Each saliency map glows where hiding the net's input weakens its reading most." }
                @for case in worst {
                    h3 { (case.name) ": " (case.mistakes) " wrong" }
                    @if let Some(failure) = &case.failure { p { (failure) } }
                    (image(&case.illustration.annotated, &case.name)?)
                    @for (caption, map) in &case.illustration.saliency {
                        figure { (image(map, "Saliency map")?) figcaption { (caption) } }
                    }
                }
            }
        }
    };
    Ok(page.into_string())
}

fn matrix(figures: &PropertyFigures) -> Markup {
    html! {
        table.matrix {
            thead { tr { td {} @for class in &figures.classes { th { (class.name) } } } }
            @for (row, class) in figures.classes.iter().enumerate() {
                @let total = class.read_as.iter().sum::<usize>().max(1) as f64;
                tr {
                    th { (class.name) }
                    @for (column, &count) in class.read_as.iter().enumerate() {
                        @let ink = if row == column { "40 170 110" } else { "255 80 50" };
                        @let depth = (count as f64 / total).powf(TINT_EXPONENT) * STRONGEST_TINT;
                        td style=(format!("background: rgb({ink} / {depth:.2})")) { @if count > 0 { (count) } }
                    }
                }
            }
        }
    }
}

fn image(picture: &Picture, description: &str) -> Result<Markup> {
    Ok(html! { img alt=(description) src={ "data:image/jpeg;base64," (picture.base64_jpeg(JPEG_QUALITY)?) }; })
}
