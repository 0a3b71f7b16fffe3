//! ADBC's keys and values as the facade's options.

use adbc_core::error::{Result, Status};
use adbc_core::options::OptionValue;
use hive_reader::{Builder, Hive, OPTIONS};

use crate::error::{self, translate};

/// What may precede the name of any of this driver's options.
const PREFIX: &str = "adbc.hive.";

/// Each under the facade's name. Later ones win.
#[derive(Clone, Default)]
pub(crate) struct Options(Vec<(String, String)>);

impl Options {
    /// A mistake is found at once, and changes nothing.
    pub(crate) fn set(&mut self, key: &str, value: OptionValue) -> Result<()> {
        let (key, value) = (name(key), text(key, value)?);
        if key.starts_with("adbc.") {
            return unknown(key);
        }
        apply(Hive::builder(), key, &value).check().map_err(translate)?;
        self.0.retain(|(earlier, _)| key != "uri" || earlier != key);
        self.0.push((key.into(), value));
        Ok(())
    }

    /// What may hold a secret is not given back.
    pub(crate) fn get(&self, key: &str) -> Result<String> {
        let is_plain = |option: &hive_reader::OptionInfo| {
            option.name() == name(key) && !["SECRET", "KEY=VALUE"].contains(&option.value())
        };
        let found =
            self.0.iter().rfind(|(set, _)| set == name(key) && OPTIONS.iter().any(is_plain));
        found.map_or_else(|| absent(key), |(_, value)| Ok(value.clone()))
    }

    pub(crate) fn build(&self) -> Result<Hive> {
        let apply = |builder, (key, value): &(String, String)| apply(builder, key, value);
        self.0.iter().fold(Hive::builder(), apply).build().map_err(translate)
    }
}

fn apply(builder: Builder, key: &str, value: &str) -> Builder {
    if key == "uri" { builder.url(value) } else { builder.option(key, value) }
}

pub(crate) fn name(key: &str) -> &str {
    if key == "username" { "user" } else { key.strip_prefix(PREFIX).unwrap_or(key) }
}

pub(crate) fn text(key: &str, value: OptionValue) -> Result<String> {
    match value {
        OptionValue::String(text) => Ok(text),
        OptionValue::Int(number) => Ok(number.to_string()),
        OptionValue::Double(number) => Ok(number.to_string()),
        _ => Err(error::new(Status::InvalidArguments, format!("`{key}` takes text or a number"))),
    }
}

pub(crate) fn unknown<T>(key: &str) -> Result<T> {
    error::lacking(format!("this driver has no option `{key}`"))
}

pub(crate) fn absent<T>(key: &str) -> Result<T> {
    Err(error::new(Status::NotFound, format!("the option `{key}` has no value that can be read")))
}

/// The getters that follow from `get_option_string`.
macro_rules! typed_getters {
    () => {
        fn get_option_bytes(&self, key: Self::Option) -> Result<Vec<u8>> {
            self.get_option_string(key).map(String::into_bytes)
        }

        fn get_option_int(&self, key: Self::Option) -> Result<i64> {
            self.get_option_string(key.clone())?
                .parse()
                .or_else(|_| $crate::options::absent(key.as_ref()))
        }

        fn get_option_double(&self, key: Self::Option) -> Result<f64> {
            self.get_option_string(key.clone())?
                .parse()
                .or_else(|_| $crate::options::absent(key.as_ref()))
        }
    };
}
pub(crate) use typed_getters;
