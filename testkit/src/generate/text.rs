//! Writes TOML, with one key or item on a line so that a case can be shrunk by dropping lines.

use std::fmt::Display;

pub fn quoted(text: impl Display) -> String {
    format!("\"{text}\"")
}

pub fn names(names: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", names.into_iter().map(quoted).collect::<Vec<_>>().join(", "))
}

pub fn lines(items: &[String]) -> String {
    format!("[\n{}]", items.iter().map(|item| format!("  {item},\n")).collect::<String>())
}

/// The keys of a table.
#[derive(Default)]
pub struct Keys(Vec<String>);

impl Keys {
    pub fn of(key: &str, value: impl Display) -> Self {
        Self::default().with(key, value)
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.push(format!("{key} = {value}"));
        self
    }

    pub fn when<T: Display>(self, wanted: bool, key: &str, value: impl FnOnce() -> T) -> Self {
        if wanted { self.with(key, value()) } else { self }
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn inline(self) -> String {
        format!("{{ {} }}", self.0.join(", "))
    }

    pub fn body(self) -> String {
        self.0.iter().map(|line| format!("{line}\n")).collect()
    }

    pub fn table(self, header: impl Display) -> String {
        format!("[{header}]\n{}", self.body())
    }
}
