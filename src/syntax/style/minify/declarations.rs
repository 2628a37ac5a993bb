//! The declarations of one rule. One that is not valid must not become so, and must not spoil another.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::tokens::{Place, shortened};
use crate::syntax::style::cascade::Properties;

const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

/// Words in the names of properties to which `0` and `0px` are the same. To `flex` and `line-height` they are not.
const OF_LENGTHS: [&str; 13] = [
    "margin", "padding", "border", "outline", "shadow", "top", "right", "bottom", "left", "width", "position",
    "spacing", "indent",
];

const OF_COLOURS: [&str; 7] = ["color", "background", "border", "outline", "shadow", "fill", "stroke"];

/// Each as `property:value`.
pub fn minify<'a>(declarations: impl DoubleEndedIterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    // Of two equal ones, the later one counts.
    let last_ones: IndexSet<_> =
        declarations.rev().map(|(property, value)| (property, short_value(property, value))).collect();
    let mut declarations: Vec<_> = last_ones.into_iter().rev().collect();
    for shorthand in ["margin", "padding"] {
        join_sides(&mut declarations, shorthand);
    }
    declarations.into_iter().map(|(property, value)| format!("{property}:{value}")).collect()
}

/// What only `first` has, what both have, and what only `second` has. A declaration that has to keep its order with
/// another is not taken for common. `None` if those that both have come in different orders.
pub fn split_common(first: &[String], second: &[String]) -> Option<[Vec<String>; 3]> {
    let [in_first, in_second] = [first, second].map(FxHashSet::from_iter);
    let is_in_both = |declaration: &String| in_first.contains(declaration) && in_second.contains(declaration);
    let sets = |declaration: &String| Properties::of(&declaration.split(':').next().unwrap_or("").to_ascii_lowercase());
    let others = first.iter().chain(second).filter(|declaration| !is_in_both(declaration));
    let ordered = others.map(sets).fold(Properties::default(), |all, one| all | one);
    // One that cannot move holds others in its turn, as `all` does.
    let ordered = first.iter().map(sets).filter(|one| one.overlap(ordered)).fold(ordered, |all, one| all | one);
    let can_move = |declaration: &String| is_in_both(declaration) && !sets(declaration).overlap(ordered);
    let [(common, own), (again, theirs)]: [(Vec<_>, Vec<_>); 2] =
        [first, second].map(|all| all.iter().cloned().partition(can_move));
    (common == again).then_some([own, common, theirs])
}

fn short_value(property: &str, written: &str) -> String {
    // An empty custom property needs its space, and the words of any other may be used for anything.
    if property.starts_with("--") && written.is_empty() {
        return " ".to_owned();
    } else if property.starts_with("--") || property.eq_ignore_ascii_case("unicode-range") {
        return shortened(written, Place::Unknown);
    }
    let has_word = |words: &[&str]| property.split('-').any(|word| words.contains(&word));
    let takes_lengths = (has_word(&OF_LENGTHS) || matches!(property, "height" | "font-size")) && !has_word(&["image"]);
    let value = shortened(written, Place::Value { takes_lengths, takes_colours: has_word(&OF_COLOURS) });
    match (property, value.as_str()) {
        ("font-weight", "normal") => "400".to_owned(),
        ("font-weight", "bold") => "700".to_owned(),
        ("margin" | "padding" | "border-radius" | "border-width", _) if value.split(' ').count() > 2 => {
            fewest_sides(&Vec::from_iter(value.split(' ')))
        }
        _ => value,
    }
}

/// `0 1px 0 1px` becomes `0 1px`.
fn fewest_sides(values: &[&str]) -> String {
    let is_plain = values.iter().all(|value| is_length(value) || *value == "auto");
    match *values {
        [top, right, bottom, left] if is_plain && left == right => fewest_sides(&[top, right, bottom]),
        [top, sideways, bottom] if is_plain && top == bottom => fewest_sides(&[top, sideways]),
        [upright, sideways] if is_plain && upright == sideways => upright.to_owned(),
        _ => values.join(" "),
    }
}

/// Whether every reader takes it for one.
fn is_length(value: &str) -> bool {
    let number = ["rpx", "px", "rem", "em", "%"].into_iter().find_map(|unit| value.strip_suffix(unit));
    let is_number = |text: &str| text.ends_with(|last: char| last.is_ascii_digit()) && text.parse::<f32>().is_ok();
    value == "0" || number.is_some_and(is_number)
}

/// Four sides become their shorthand, if nothing else in the rule sets any of them.
fn join_sides(declarations: &mut Vec<(&str, String)>, shorthand: &'static str) {
    let is_related = |property: &str| property.to_ascii_lowercase().contains(shorthand) || property == "all";
    if declarations.iter().filter(|(property, _)| is_related(property)).count() != SIDES.len() {
        return;
    }
    let is_valid = |value: &str| match shorthand {
        "margin" => is_length(value) || value == "auto",
        _ => is_length(value) && !value.starts_with('-'),
    };
    let value_of = |side| {
        let (_, value) = declarations.iter().find(|(property, _)| *property == format!("{shorthand}-{side}"))?;
        is_valid(value).then_some(value.as_str())
    };
    let Some(values) = SIDES.into_iter().map(value_of).collect::<Option<Vec<_>>>() else { return };
    let joined = fewest_sides(&values);
    declarations.retain(|(property, _)| !is_related(property));
    declarations.push((shorthand, joined));
}
