//! A report: one self-contained HTML page of text, tables and charts.
//!
//! ```
//! use capt_examples::report::{Bar, Report, bar_chart};
//!
//! let mut report = Report::new("Raters");
//! report.section("Reliability").text("Higher is better.");
//! report.chart(bar_chart(&[Bar::new("<ann>", 0.8)], "score")?, "The best raters");
//! assert!(report.to_html().contains("&lt;ann&gt;"));
//! # anyhow::Ok(())
//! ```

mod bars;
mod chart;
mod heat_map;
mod scatter;

use std::path::Path;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use bars::{Bar, bar_chart};
pub use chart::{Canvas, Chart, PALETTE, font, label};
pub use heat_map::HeatMap;
pub use scatter::{Point, Scatter};

use crate::output::{Section, TextTable, plain};
use crate::save::{PAGE, check_kind, check_target, write_file};

/// A longer table is cut, so that the page stays quick to open.
const MAX_TABLE_ROWS: usize = 2000;

/// A page that is built from top to bottom. All text is escaped.
#[derive(Debug, Clone)]
pub struct Report {
    title: String,
    blocks: Vec<Markup>,
}

impl Report {
    /// An empty page.
    pub fn new(title: &str) -> Self {
        Self {
            title: plain(title).into_owned(),
            blocks: Vec::new(),
        }
    }

    /// Adds any markup.
    pub(crate) fn push(&mut self, block: Markup) -> &mut Self {
        self.blocks.push(block);
        self
    }

    /// Starts a section.
    pub fn section(&mut self, heading: &str) -> &mut Self {
        self.push(html! { h2 { (plain(heading)) } })
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.push(html! { p { (plain(text)) } })
    }

    /// Adds a table.
    pub fn table(&mut self, table: &TextTable) -> &mut Self {
        let figures = table.figure_columns();
        self.push(html! {
            div.table { table {
                thead { tr {
                    @for (name, &figure) in table.header().iter().zip(&figures) {
                        th.figure[figure] { (plain(name)) }
                    }
                } }
                tbody {
                    @for row in table.rows().iter().take(MAX_TABLE_ROWS) { tr {
                        @for (cell, &figure) in row.iter().zip(&figures) {
                            td.figure[figure] { (plain(cell)) }
                        }
                    } }
                }
            } }
            @if table.rows().len() > MAX_TABLE_ROWS {
                p { "The first " (MAX_TABLE_ROWS) " of " (table.rows().len()) " rows are shown." }
            }
        })
    }

    /// Adds a section with its text and its table.
    pub fn add(&mut self, section: &Section) -> &mut Self {
        self.section(&section.title)
            .text(&section.text)
            .table(&section.table)
    }

    /// Adds a chart. Narrow charts stand side by side.
    pub fn chart(&mut self, chart: Chart, caption: &str) -> &mut Self {
        self.push(html! {
            figure style={ "width:" (chart.width) "px" } {
                (PreEscaped(chart.svg))
                figcaption { (plain(caption)) }
            }
        })
    }

    /// The whole page.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (self.title) }
                    @for block in &self.blocks { (block) "\n" }
                }
            }
        };
        page.into_string()
    }

    /// Writes the page to a file.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_file(path, self.to_html())
    }
}

/// As [`check_target`], and refuses to replace a file that is no page, such as a recording.
pub fn check_page(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    check_target(path, inputs)?;
    check_kind(path, PAGE.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text_everywhere() {
        let text = "<b>&";
        let mut table = TextTable::new([text]);
        table.row([text]);
        let names = [text.to_owned()];
        let heat_map = HeatMap {
            rows: &names,
            columns: &names,
            row_title: text,
            column_title: text,
            decimals: Some(0),
        };
        let scatter = Scatter {
            x_title: text,
            y_title: text,
            ..Scatter::default()
        };
        let mut report = Report::new(text);
        report.section(text).text(text).table(&table);
        report.chart(bar_chart(&[Bar::new(text, 1.0)], text).unwrap(), text);
        report.chart(heat_map.draw(|_, _| Some(1.0)).unwrap(), text);
        report.chart(
            scatter
                .draw(&[Point::new(1.0, 1.0).labelled(text)])
                .unwrap(),
            text,
        );
        let page = report.to_html();
        assert!(!page.contains("<b>"));
        assert_eq!(page.matches("&lt;b&gt;&amp;").count(), 18);
    }

    #[test]
    fn charts_of_nothing_are_drawn() {
        let heat_map = HeatMap {
            rows: &[],
            columns: &[],
            row_title: "",
            column_title: "",
            decimals: None,
        };
        for chart in [
            bar_chart(&[], ""),
            Scatter::default().draw(&[]),
            heat_map.draw(|_, _| None),
        ] {
            assert!(chart.unwrap().svg.starts_with("<svg"));
        }
    }
}
