//! The macro by which each key is declared once, with its meaning, default and range.

/// What is known of a key apart from its value.
pub(super) struct Key {
    /// Its section, or nothing for a key at the top.
    pub section: &'static str,
    pub name: &'static str,
    /// The lines that explain it.
    pub meaning: &'static [&'static str],
    /// The least and the most for a number. A key with no range takes one of a few words.
    pub range: Option<(f64, f64)>,
}

impl Key {
    /// Such as `learner.batch`.
    pub(super) fn path(&self) -> String {
        format!("{}.{}", self.section, self.name).trim_start_matches('.').to_owned()
    }
}

/// Declares structs of keys, each with its defaults and its `keys`. Each key is written
/// `name: Type = default, least..=most;` below its meaning. Any sections follow, as `+ name: Type;`.
macro_rules! settings {
    ($(
        $(#[$about:meta])* $table:ident [$section:literal] {
            $($(#[doc = $line:literal])+ $key:ident: $kind:ty = $default:expr $(, $least:literal..=$most:literal)?;)*
            $(+ $inner:ident: $inner_table:ident;)*
        }
    )+) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $table {
            $($(#[doc = $line])+ pub $key: $kind,)*
            $(#[doc = concat!("The keys under `[", stringify!($inner), "]`.")] pub $inner: $inner_table,)*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($key: $default,)* $($inner: $inner_table::default(),)* }
            }
        }

        impl $table {
            /// Every key, in the order of its declaration.
            pub(super) fn keys() -> Vec<Key> {
                let own = [$(Key {
                    section: $section,
                    name: stringify!($key),
                    meaning: &[$($line),+],
                    range: None$(.or(Some(($least as f64, $most as f64))))?,
                }),*];
                own.into_iter()$(.chain($inner_table::keys()))*.collect()
            }
        }
    )+};
}

pub(super) use settings;
