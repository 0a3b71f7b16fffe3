//! The properties of an XML site file, as Hadoop's `Configuration` reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, io};

use roxmltree::{Document, Node, ParsingOptions};

use crate::expand_variables;

/// The limit on included files, without which files that include each other would be read for ever.
const MAX_FILES: usize = 64;

/// Gives the contents of an included file.
type Read<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// The properties of one or more site files. Errors never quote the file, which may hold the metastore's password.
#[derive(Default)]
pub struct SiteFile {
    /// The properties, with their variables not yet expanded.
    values: BTreeMap<String, String>,
    /// The keys that a later property cannot override.
    finals: BTreeSet<String>,
    files_read: usize,
}

impl SiteFile {
    /// Adds the properties in `contents`, which were read from `path`. They override earlier ones
    /// that are not final. As in Hadoop, every include is relative to `path`, even an include
    /// within an included file, and `read` gives its contents.
    pub fn add(
        &mut self,
        contents: &[u8],
        path: &Path,
        read: impl Fn(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<(), String> {
        self.load(contents, path, &read)
    }

    /// The names of the properties, in order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// Returns a property's value, with each variable replaced by another property or by an
    /// environment variable.
    pub fn value(&self, key: &str) -> Result<Option<String>, String> {
        let Some(raw) = self.values.get(key) else { return Ok(None) };
        let value_of = |name: &str| match name.strip_prefix("env.") {
            Some(variable) => from_environment(variable),
            None => self.values.get(name).cloned(),
        };
        let value = expand_variables(raw, value_of).map_err(|why| format!("for {key}, {why}"))?;
        // Any remaining variable is a system property of the server's JVM, whose value is unknown
        // here.
        if value.split_once("${").is_some_and(|(_, rest)| rest.contains('}')) {
            return Err(format!(
                "{key} holds a variable that neither the file nor the environment defines"
            ));
        }
        Ok(Some(value.trim().into()))
    }

    /// Returns the value of `{prefix}{key}` for each of the `keys` that the file sets.
    pub fn values(&self, prefix: &str, keys: &[&str]) -> Result<BTreeMap<String, String>, String> {
        let mut found = BTreeMap::new();
        for key in keys.iter().map(|key| format!("{prefix}{key}")) {
            found.extend(self.value(&key)?.map(|value| (key, value)));
        }
        Ok(found)
    }

    fn load(&mut self, contents: &[u8], path: &Path, read: Read) -> Result<(), String> {
        self.files_read += 1;
        if self.files_read > MAX_FILES {
            return Err(format!("over {MAX_FILES} files are included, or one includes itself"));
        }
        // Malformed bytes are tolerated. They are harmless in a Latin-1 comment, and an address or
        // principal that holds U+FFFD fails later anyway.
        let (text, _) = crate::decode_file(contents);
        if text.contains('\0') {
            return Err(
                "it holds NUL bytes, as UTF-16 without a byte order mark does; save it as UTF-8"
                    .into(),
            );
        }
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(&text, options).map_err(|error| {
            let problem = match error {
                roxmltree::Error::UnknownEntityReference(..) => {
                    "an entity is undefined or is another file; use xi:include for a file"
                }
                _ => "the XML is malformed",
            };
            format!("line {}: {problem}", error.pos().row)
        })?;
        self.visit(document.root(), path, read)
    }

    fn visit(&mut self, parent: Node, path: &Path, read: Read) -> Result<(), String> {
        for node in parent.children().filter(Node::is_element) {
            match node.tag_name().name() {
                "property" => self.property(node),
                "include" => self.include(node, path, read)?,
                _ => self.visit(node, path, read)?,
            }
        }
        Ok(())
    }

    fn property(&mut self, node: Node) {
        let part = |name| {
            let element = node.children().rfind(|child| child.has_tag_name(name));
            let texts = element.iter().flat_map(Node::children).filter(Node::is_text);
            let text: String = texts.filter_map(|text| text.text()).collect();
            Some(text).filter(|text| !text.is_empty()).or(node.attribute(name).map(String::from))
        };
        let Some(key) = part("name").map(|name| name.trim().to_string()) else { return };
        if let Some(value) = part("value").filter(|_| !self.finals.contains(&key)) {
            self.values.insert(key.clone(), value);
        }
        if part("final").as_deref() == Some("true") {
            self.finals.insert(key);
        }
    }

    fn include(&mut self, node: Node, path: &Path, read: Read) -> Result<(), String> {
        let Some(href) = node.attribute("href") else { return Ok(()) };
        let name = match href.strip_prefix("file:") {
            Some(rest) => rest.strip_prefix("//").unwrap_or(rest),
            None if href.contains("://") => {
                return Err("an xi:include names a URL, and only files are read".into());
            }
            None => href,
        };
        let included = path.parent().unwrap_or(path).join(name);
        let fallback = node.children().find(|child| child.has_tag_name("fallback"));
        match (read(&included), fallback) {
            (Ok(contents), _) => self.load(&contents, path, read).map_err(|problem| {
                if self.files_read > MAX_FILES { problem } else { format!("in {name}, {problem}") }
            }),
            (Err(error), Some(fallback)) if error.kind() == io::ErrorKind::NotFound => {
                self.visit(fallback, path, read)
            }
            (Err(error), _) => Err(format!("cannot include {}: {error}", included.display())),
        }
    }
}

/// Looks up `NAME`, `NAME-default` or `NAME:-default`. The second form uses the default if the
/// variable is unset, and the third also uses it if the variable is empty.
fn from_environment(variable: &str) -> Option<String> {
    let Some((name, default)) = variable.split_once('-') else { return env::var(variable).ok() };
    let value = match name.strip_suffix(':') {
        Some(name) => env::var(name).ok().filter(|value| !value.is_empty()),
        None => env::var(name).ok(),
    };
    value.or(Some(default.into()))
}
