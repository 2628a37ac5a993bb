//! A selector, a condition or a value, in as few characters as mean the same.

use cssparser::{Parser, Token};

use crate::syntax::style::{nested, next};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Selector,
    /// The head of an at-rule.
    Condition,
    /// Parentheses or brackets in a selector, and any value of which nothing is known.
    Unknown,
    /// The argument of `url()`.
    Url,
    Value {
        takes_lengths: bool,
        takes_colours: bool,
    },
}

impl Place {
    /// White space means nothing beside these.
    fn separators(self) -> &'static [char] {
        match self {
            Self::Selector => &[',', '>', '+'],
            Self::Condition => &[',', ':'],
            Self::Unknown | Self::Url => &[','],
            Self::Value { .. } => &[',', '/', '!'],
        }
    }

    fn in_parentheses(self) -> Self {
        match self {
            Self::Selector => Self::Unknown,
            // `calc(0px + 1px)` needs its unit.
            Self::Value { takes_colours, .. } => Self::Value { takes_lengths: false, takes_colours },
            other => other,
        }
    }
}

/// What has stood between two tokens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Comment,
    Space,
}

pub fn shortened(text: &str, place: Place) -> String {
    sequence(&mut Parser::new(text), text, place)
}

fn sequence(parser: &mut Parser<'_>, text: &str, place: Place) -> String {
    let mut out = String::new();
    let mut gap = Gap::None;
    let mut follows_separator = true;
    while let Some((token, span)) = next(parser) {
        let written = span.text(text);
        match token {
            Token::WhiteSpace(_) => gap = Gap::Space,
            Token::Comment(_) => gap = gap.max(Gap::Comment),
            token => {
                let is_separator = written.len() == 1 && written.starts_with(place.separators());
                if gap != Gap::None && !is_separator && !follows_separator {
                    out.push_str(if gap == Gap::Comment && place == Place::Selector { "/**/" } else { " " });
                }
                let short = component(parser, &token, written, text, place);
                // `rgb(0,0,0)50%` needs a space once the colour is `#000`.
                let needs_space = matches!(token, Token::Function(_)) && !short.ends_with(')');
                out.push_str(&short);
                (gap, follows_separator) = (if needs_space { Gap::Space } else { Gap::None }, is_separator);
            }
        }
    }
    out
}

fn component(parser: &mut Parser<'_>, token: &Token<'_>, written: &str, text: &str, place: Place) -> String {
    let is_value = matches!(place, Place::Value { .. });
    let takes_colours = matches!(place, Place::Value { takes_colours: true, .. });
    match token {
        Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
            let mut arguments = String::new();
            let inside = if is_value && written == "url(" { Place::Url } else { place.in_parentheses() };
            nested(parser, |inner| arguments = sequence(inner, text, inside));
            let colour = if takes_colours { opaque_colour(written, &arguments) } else { None };
            colour.unwrap_or_else(|| format!("{written}{arguments}{}", if written == "[" { ']' } else { ')' }))
        }
        Token::Hash(digits) | Token::IDHash(digits) if takes_colours && written[1..] == **digits => hexadecimal(digits),
        Token::Ident(_) if takes_colours => match written {
            "white" => "#fff",
            "black" => "#000",
            "yellow" => "#ff0",
            other => other,
        }
        .to_owned(),
        Token::Dimension { .. }
            if matches!(place, Place::Value { takes_lengths: true, .. })
                && matches!(written, "0px" | "0em" | "0rem") =>
        {
            "0".to_owned()
        }
        Token::Dimension { int_value: Some(count @ 100..), .. } if is_value && written == format!("{count}ms") => {
            number(&format!("{}.{:03}s", count / 1000, count % 1000))
        }
        Token::UnquotedUrl(url) if is_value => {
            svg_url(url).map_or_else(|| written.to_owned(), |url| format!("url({url})"))
        }
        Token::QuotedString(url) if place == Place::Url => svg_url(url).unwrap_or_else(|| written.to_owned()),
        // WeChat's compiler reads these by a rule of its own.
        Token::Dimension { unit, .. } if unit.eq_ignore_ascii_case("rpx") => written.to_owned(),
        Token::Number { .. } | Token::Dimension { .. } | Token::Percentage { .. } if is_value => number(written),
        _ => written.to_owned(),
    }
}

/// `0.50px` becomes `.5px`. `1.0` stays, since it is not valid where `1` is the only kind of number that is.
fn number(written: &str) -> String {
    let unsigned = written.strip_prefix('-').unwrap_or(written);
    let length = unsigned.find(|character: char| !character.is_ascii_digit() && character != '.');
    let (digits, unit) = unsigned.split_at(length.unwrap_or(unsigned.len()));
    let Some((whole, fraction)) = digits.split_once('.') else { return written.to_owned() };
    let sign = &written[..written.len() - unsigned.len()];
    match fraction.trim_end_matches('0') {
        "" if unit.is_empty() || whole.is_empty() => written.to_owned(),
        "" => format!("{sign}{whole}{unit}"),
        fraction => format!("{sign}{}.{fraction}{unit}", whole.trim_start_matches('0')),
    }
}

/// An SVG's URL as a string, less the escapes that it does not need. `None` unless that is shorter.
fn svg_url(url: &str) -> Option<String> {
    const NEEDLESS: [(&str, &str); 5] = [("%20", " "), ("%3D", "="), ("%2F", "/"), ("%3A", ":"), ("%2C", ",")];
    let (start, image) = url.split_once(',')?;
    let is_svg = start.starts_with("data:image/svg+xml") && !start.contains("base64");
    if !is_svg || url.contains(['"', '\\', '*']) || url.contains(char::is_control) {
        return None;
    }
    let plain = NEEDLESS.iter().fold(image.to_owned(), |text, (escape, meaning)| text.replace(escape, meaning));
    (plain.len() + 2 < image.len()).then(|| format!("\"{start},{plain}\""))
}

fn hexadecimal(digits: &str) -> String {
    let lower = digits.to_ascii_lowercase();
    match *lower.as_bytes() {
        _ if !lower.bytes().all(|digit| digit.is_ascii_hexdigit()) => format!("#{digits}"),
        [a, b, c, d, e, f] if (a, c, e) == (b, d, f) => ['#', a.into(), c.into(), e.into()].into_iter().collect(),
        _ => format!("#{lower}"),
    }
}

fn opaque_colour(function: &str, arguments: &str) -> Option<String> {
    let channels = match function {
        "rgb(" => arguments,
        "rgba(" => arguments.strip_suffix(",1")?,
        _ => return None,
    };
    let channels: Vec<u8> = channels.split(',').map(|channel| channel.parse().ok()).collect::<Option<_>>()?;
    let [red, green, blue] = channels[..] else { return None };
    Some(hexadecimal(&format!("{red:02x}{green:02x}{blue:02x}")))
}
