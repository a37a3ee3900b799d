//! Parameters are declared once; flags, keywords, settings files and the tuner follow from that.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Result, invalid};

/// Parameter values by name, as flags, keywords and settings files give them.
pub type Values = serde_json::Map<String, Value>;

/// The values that a parameter can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Whole(u64, u64),
    Real(f64, f64),
    Switch,
    OneOf(&'static [&'static str]),
    Text,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub placeholder: &'static str,
    pub meaning: &'static str,
    pub kind: Kind,
    /// The range that a tuner searches; a switch with one is tried both ways.
    pub tuning: Option<(f64, f64)>,
}

impl Parameter {
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Checks a value, which may be spelled as text, and returns it in its proper type.
    pub fn accept(&self, value: &Value) -> Result<Value> {
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
        let word = text.to_lowercase();
        let number = text.parse::<f64>().ok();
        let (accepted, expected) = match self.kind {
            Kind::Whole(low, high) => {
                let exact = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
                let whole = text.parse().ok().or(number.filter(exact).map(|number| number as u64));
                let accepted = whole.filter(|whole| (low..=high).contains(whole));
                (accepted.map(Value::from), format!("a whole number from {low} to {high}"))
            }
            Kind::Real(low, high) => {
                let accepted = number.filter(|number| (low..=high).contains(number));
                let expected = match (low == f64::MIN, high == f64::MAX) {
                    (true, true) => "a finite number".into(),
                    (false, true) => format!("a finite number of at least {low:?}"),
                    _ => format!("a number from {low:?} to {high:?}"),
                };
                (accepted.map(Value::from), expected)
            }
            Kind::Switch => {
                let on = ["on", "true", "yes"].contains(&word.as_str());
                let known = on || ["off", "false", "no"].contains(&word.as_str());
                (known.then_some(on.into()), "on or off".into())
            }
            Kind::OneOf(words) => {
                let word = word.replace('_', "-");
                let accepted = words.contains(&word.as_str()).then(|| word.into());
                (accepted, format!("one of {}", words.join(", ")))
            }
            Kind::Text => (Some(text.as_str().into()), String::new()),
        };
        accepted.ok_or_else(|| invalid!("{}: {text} is not {expected}", self.flag()))
    }
}

/// A struct of optional parameters, made by [`parameters!`](crate::parameters).
pub trait Declared: Serialize + DeserializeOwned + Default {
    const PARAMETERS: &'static [Parameter];

    /// The parameters that are set. JSON has no NaN, so those that are not finite are null.
    fn values(&self) -> Values {
        match serde_json::to_value(self) {
            Ok(Value::Object(values)) => values,
            _ => unreachable!("declared parameters are a struct of plain values"),
        }
    }

    /// Takes and checks the values that this struct declares; others are left alone.
    fn from_values(values: &Values) -> Result<Self> {
        let mut accepted = Values::new();
        for parameter in Self::PARAMETERS {
            if let Some(value) = values.get(parameter.name) {
                let value = if value.is_null() { &"NaN or infinity".into() } else { value };
                accepted.insert(parameter.name.into(), parameter.accept(value)?);
            }
        }
        serde_json::from_value(accepted.into()).map_err(|error| invalid!("{error}"))
    }
}

/// Declares a struct of optional parameters, each with its meaning, placeholder and range.
#[macro_export]
macro_rules! parameters {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $meaning:literal])+
            $field:ident: $type:ty = $placeholder:literal $kind:expr $(=> $tuning:expr)?;)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[doc = $meaning])+
            #[serde(skip_serializing_if = "Option::is_none")]
            pub $field: Option<$type>,)*
        }

        impl $crate::Declared for $name {
            const PARAMETERS: &'static [$crate::Parameter] = &[$($crate::Parameter {
                name: stringify!($field),
                placeholder: $placeholder,
                meaning: concat!($($meaning),+).trim_ascii(),
                kind: $kind,
                tuning: [$(Some($tuning),)? None::<(f64, f64)>][0],
            }),*];
        }
    };
}

/// Declares an enum whose variants are chosen by word.
#[macro_export]
macro_rules! words {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal,)+ }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$about])* #[serde(rename = $word)] $variant,)+ }

        impl $name {
            pub const WORDS: &'static [&'static str] = &[$($word),+];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            pub fn from_word(word: &str) -> Option<Self> {
                [$(Self::$variant),+].into_iter().find(|variant| variant.word() == word)
            }
        }
    };
}
