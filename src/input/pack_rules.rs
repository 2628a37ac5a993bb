//! `packOptions.ignore` and `include`, matched as the developer tools match them.

use crate::base::diagnostic::Diagnostic;
use crate::base::path;
use crate::syntax::json::Field;

#[derive(Clone, Default)]
pub struct PackRules(Vec<Rule>);

/// Its text is in lower case, and so are the paths that it is held against.
#[derive(Clone)]
enum Rule {
    File(String),
    Folder(String),
    Prefix(String),
    Suffix(String),
    Glob(Glob),
    Pattern(regress::Regex),
}

#[derive(Clone)]
pub struct Glob {
    pattern: regress::Regex,
    is_negated: bool,
}

impl PackRules {
    pub fn parse(list: &Field<'_>) -> Result<Self, Diagnostic> {
        let mut rules = Vec::new();
        for field in list.items()? {
            rules.extend(Rule::parse(&field)?);
        }
        Ok(Self(rules))
    }

    pub fn matches(&self, file: &str) -> bool {
        !self.0.is_empty() && {
            let rooted = format!("/{}", file.to_lowercase());
            self.0.iter().any(|rule| rule.matches(&rooted))
        }
    }
}

impl Rule {
    /// `None` for a pattern that is not valid, which to the tools matches nothing.
    fn parse(field: &Field<'_>) -> Result<Option<Self>, Diagnostic> {
        let text = field.get("value").string()?.to_lowercase();
        let rooted = format!("/{}", text.strip_prefix('/').unwrap_or(&text));
        Ok(match field.get("type").string()? {
            "file" => Some(Self::File(rooted)),
            "folder" => Some(Self::Folder(format!("{}/", rooted.strip_suffix('/').unwrap_or(&rooted)))),
            "prefix" => Some(Self::Prefix(text)),
            "suffix" => Some(Self::Suffix(text)),
            "glob" => Glob::new(&text).map(Self::Glob),
            "regexp" => regress::Regex::with_flags(&text, "im").ok().map(Self::Pattern),
            _ => return Err(field.get("type").expected(tr!("file, folder, prefix, suffix, glob or regexp"))),
        })
    }

    fn matches(&self, rooted: &str) -> bool {
        let spellings = [rooted, &rooted[1..]];
        match self {
            Self::File(name) => rooted == name,
            Self::Folder(dir) => rooted.starts_with(dir),
            Self::Prefix(prefix) => path::name_of(rooted).starts_with(prefix),
            Self::Suffix(suffix) => path::name_of(rooted).ends_with(suffix),
            Self::Glob(glob) => spellings.iter().any(|file| glob.matches(file)),
            Self::Pattern(pattern) => spellings.iter().any(|file| pattern.find(file).is_some()),
        }
    }
}

impl Glob {
    /// The dialect is minimatch's: it has `{a,b}` and `@(a|b)`, and a wildcard passes over a name that begins with a dot.
    pub fn new(glob: &str) -> Option<Self> {
        const NAME: &str = r"(?!\.)[^/]*";
        let negated = glob.strip_prefix('!');
        let mut rest = negated.unwrap_or(glob);
        let mut pattern = "^".to_owned();
        // What closes each open group, in the glob and in the pattern.
        let mut open: Vec<(char, &str)> = Vec::new();
        let mut starts_name = true;
        while let Some(character) = rest.chars().next() {
            let mut length = character.len_utf8();
            match character {
                '*' if starts_name && rest.starts_with("**/") => {
                    pattern.push_str(&format!("(?:{NAME}/)*"));
                    length = 3;
                }
                '*' if starts_name && rest == "**" => {
                    pattern.push_str(&format!("(?:{NAME}/)*{NAME}"));
                    length = 2;
                }
                '@' | '?' | '*' | '+' | '!' if rest[1..].starts_with('(') => {
                    let (opening, closing) = match character {
                        '?' => ("(?:", ")?"),
                        '*' => ("(?:", ")*"),
                        '+' => ("(?:", ")+"),
                        '!' => ("(?!(?:", ")(?:[/.]|$))[^/]*"),
                        _ => ("(?:", ")"),
                    };
                    pattern.push_str(opening);
                    open.push((')', closing));
                    length = 2;
                }
                '*' => pattern.push_str(if starts_name { NAME } else { "[^/]*" }),
                '?' => pattern.push_str("[^/]"),
                '[' if rest.contains(']') => {
                    length = rest.find(']')? + 1;
                    pattern.push_str(&rest[..length].replacen("[!", "[^", 1));
                }
                '{' => {
                    pattern.push_str("(?:");
                    open.push(('}', ")"));
                }
                ',' | '|' if !open.is_empty() => pattern.push('|'),
                _ if open.last().is_some_and(|(closer, _)| *closer == character) => pattern.push_str(open.pop()?.1),
                '\\' => {}
                '.' | '^' | '$' | '+' | '(' | ')' | '|' | '[' | ']' | '}' => pattern.extend(['\\', character]),
                _ => pattern.push(character),
            }
            starts_name = rest[..length].ends_with('/');
            rest = &rest[length..];
        }
        Some(Self { pattern: regress::Regex::new(&(pattern + "$")).ok()?, is_negated: negated.is_some() })
    }

    pub fn matches(&self, file: &str) -> bool {
        self.pattern.find(file).is_some() != self.is_negated
    }
}
