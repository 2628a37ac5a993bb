//! Rows of text whose columns line up, in a terminal or in Markdown.

use crate::base::terminal::{DIM, padded, printable, right_aligned, width};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    /// Of the user's own text.
    Names,
    Figures,
}

pub struct Table {
    pub columns: Vec<(String, Column)>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn as_text(&self) -> String {
        let headings = Vec::from_iter(self.columns.iter().map(|(heading, _)| heading.clone()));
        let widest = |index: usize| self.rows.iter().chain([&headings]).map(|row| width(&printable(&row[index]))).max();
        let widths = Vec::from_iter((0..headings.len()).filter_map(widest));
        let line = |row: &Vec<String>| {
            let cell = |(index, text): (usize, &String)| {
                let align = if self.columns[index].1 == Column::Names { padded } else { right_aligned };
                format!("  {}", align(&printable(text), widths[index]))
            };
            String::from_iter(row.iter().enumerate().map(cell)).trim_end().to_owned()
        };
        format!("{DIM}{}{DIM:#}\n", line(&headings)) + &String::from_iter(self.rows.iter().map(|row| line(row) + "\n"))
    }

    pub fn as_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |(_, column): &(String, Column)| if *column == Column::Names { "---" } else { "--:" }.to_owned();
        let cell = |(text, (_, column)): (&String, &(String, Column))| match column {
            Column::Names if !text.is_empty() => code_span(text),
            _ => text.clone(),
        };
        let rows = self.rows.iter().map(|row| line(row.iter().zip(&self.columns).map(cell).collect()));
        line(self.columns.iter().map(|(heading, _)| heading.clone()).collect())
            + &line(self.columns.iter().map(rule).collect())
            + &String::from_iter(rows)
    }
}

/// In it a name cannot be a link, a tag or a mention of somebody, and cannot end its cell.
fn code_span(name: &str) -> String {
    // A backslash before a bar would undo the one that escapes it.
    let name = printable(name).replace('\\', "/").replace('|', "\\|");
    let longest_run = name.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    if longest_run == 0 {
        return format!("`{name}`");
    }
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {name} {fence}")
}
