//! The macros that declare a system and its settings, and those behind the generated components.

/// Declares the system of this file, and gives the file its `main`.
///
/// The robot reads the declarations without compiling the file, so write them as literals.
///
/// | Key | Holds |
/// |---|---|
/// | `has_all: [A, B]` | It gets the entities that hold all of these. |
/// | `include_resources: [A]` | Components on the entity `world` |
/// | `reads: [A]` | Components on any entity |
/// | `recalls: [A]` | Components as they were at the end of the last tick, such as its own |
/// | `streams: [A]` | Components of which it gets every value written since its last run |
/// | `optional: [A]` | Those of the above that may have no writer |
/// | `writes: [A]` | What it may set and remove |
/// | `on: [A, "10hz"]` | What runs it; by default, a change in what it reads |
/// | `runs_after: ["a/b"]`, `runs_before`, `priority: 1` | Its place among the other systems |
/// | `timeout_ms: 250` | How long a run may take; one second by default |
/// | `settings: Settings` | A struct of this file's [`settings!`](crate::settings) |
/// | `run: function` | Comes last. It takes `&mut Tick`, and then `&Settings` if there are any. |
///
/// `run` is evaluated once, before the worker attaches, and may be a closure that owns a model.
/// It returns nothing, or a `Result<(), E>` whose error can be displayed. An error fails that run.
/// A panic fails it too, and ends the worker, which the robot then starts again.
#[macro_export]
macro_rules! system {
    ($($keys:tt)*) => {
        fn main() -> ::std::process::ExitCode {
            #[allow(unused_mut)]
            let mut declaration = $crate::__private::Declaration::default();
            $crate::__declare!(declaration [] $($keys)*)
        }
    };
}

/// Takes the keys of `system!` one by one. The brackets hold the type of the settings, once it is known.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare {
    ($d:ident [] run: $run:expr $(,)?) => {
        $crate::__private::serve($crate::__private::take_token(), $d, $run)
    };
    ($d:ident [$settings:ty] run: $run:expr $(,)?) => {
        $crate::__private::serve_with_settings::<$settings, _, _>($crate::__private::take_token(), $d, $run)
    };
    ($d:ident [] settings: $settings:ty, $($rest:tt)*) => {
        $crate::__declare!($d [$settings] $($rest)*)
    };
    ($d:ident $settings:tt $key:ident: [$($names:tt)*], $($rest:tt)*) => {{
        $crate::__names!($d $key $($names)*);
        $crate::__declare!($d $settings $($rest)*)
    }};
    ($d:ident $settings:tt $key:ident: $number:literal, $($rest:tt)*) => {{
        $d.number(stringify!($key), $number);
        $crate::__declare!($d $settings $($rest)*)
    }};
    ($($rest:tt)*) => {
        compile_error!("write each declaration as `key: [A, B],` or `key: 1,`, and end with `run: function`")
    };
}

/// Takes a list of components and quoted names. One without quotes needs no recursion, so it may be long.
#[doc(hidden)]
#[macro_export]
macro_rules! __names {
    ($d:ident $key:ident $name:literal $(, $($rest:tt)*)?) => {
        $d.name(stringify!($key), $name);
        $crate::__names!($d $key $($($rest)*)?);
    };
    ($d:ident $key:ident $($component:path),* $(,)?) => {
        $($d.name(stringify!($key), <$component as $crate::Component>::NAME);)*
    };
    ($d:ident $key:ident $component:path, $($rest:tt)*) => {
        $crate::__names!($d $key $component);
        $crate::__names!($d $key $($rest)*);
    };
}

/// Declares a system's settings, which the config fills in and `cognet tune` changes.
///
/// ```ignore
/// cognet::settings! {
///     enum Side { Left, Right }
///
///     struct Settings {
///         /// How fast to go. @unit m/s @min 0 @max 0.5
///         speed: f64 = 0.1,
///         side: Side = Side::Left,
///         stops: Vec<f64> = vec![1.0, 2.5],
///         greeting: String = "hello".into(),
///     }
/// }
/// ```
///
/// The struct is `Clone`, `Debug`, `Default` and `PartialEq`. An enum is `Copy` and `Eq` too, but has no default.
#[macro_export]
macro_rules! settings {
    () => {};
    (
        $(#[$about:meta])* $visible:vis enum $name:ident {
            $($(#[$about_choice:meta])* $choice:ident),+ $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visible enum $name {
            $($(#[$about_choice])* $choice),+
        }
        $crate::__choice! { $name: $($choice stringify!($choice),)+ }
        $crate::settings! { $($rest)* }
    };
    (
        $(#[$about:meta])* $visible:vis struct $name:ident {
            $($(#[$about_field:meta])* $field_visible:vis $field:ident: $type:ty = $default:expr),* $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        $visible struct $name {
            $($(#[$about_field])* $field_visible $field: $type),*
        }
        impl ::std::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }
        $crate::__decode! { $name: $($field stringify!($field),)* }
        $crate::settings! { $($rest)* }
    };
}

/// Lets a struct be read. Each field comes with its name in JSON.
#[doc(hidden)]
#[macro_export]
macro_rules! __decode {
    ($type:ty: $($field:ident $name:expr,)*) => {
        impl $crate::__private::Decode for $type {
            #[inline] // so that only the components that a system uses are compiled
            #[allow(unused_mut, unused_variables)]
            fn decode(
                json: &$crate::__private::Json,
                arrays: &$crate::__private::Arrays,
            ) -> ::std::result::Result<Self, $crate::__private::Fault> {
                let mut value = <Self as ::std::default::Default>::default();
                $($crate::__private::decode_field(json, $name, arrays, &mut value.$field)?;)*
                ::std::result::Result::Ok(value)
            }
        }
    };
}

/// Lets a struct be read and written. Each field comes with its name in JSON, and whether its zero must be sent.
#[doc(hidden)]
#[macro_export]
macro_rules! __struct {
    ($type:ty: $($field:ident $name:literal $needed:literal,)*) => {
        $crate::__decode! { $type: $($field $name,)* }

        impl $crate::__private::Encode for $type {
            #[inline]
            fn encode(
                &self,
                to: &mut $crate::__private::Encoder,
            ) -> ::std::result::Result<(), $crate::__private::Fault> {
                to.open();
                $(to.field($name, &self.$field, $needed)?;)*
                to.close();
                ::std::result::Result::Ok(())
            }
        }
    };
}

/// Lets an enum be read and written. Each choice comes with its name.
#[doc(hidden)]
#[macro_export]
macro_rules! __choice {
    ($type:ty: $($choice:ident $name:expr,)+) => {
        impl $crate::__private::Decode for $type {
            #[inline]
            fn decode(
                json: &$crate::__private::Json,
                _: &$crate::__private::Arrays,
            ) -> ::std::result::Result<Self, $crate::__private::Fault> {
                $crate::__private::decode_choice(json, &[$(($name, Self::$choice)),+])
            }
        }

        impl $crate::__private::Encode for $type {
            #[inline]
            fn encode(
                &self,
                to: &mut $crate::__private::Encoder,
            ) -> ::std::result::Result<(), $crate::__private::Fault> {
                to.text(match self {
                    $(Self::$choice => $name),+
                })
            }
        }
    };
}

/// Makes a struct a component.
#[doc(hidden)]
#[macro_export]
macro_rules! __component {
    ($type:ty: $name:literal) => {
        impl $crate::Component for $type {
            const NAME: &'static str = $name;
        }
    };
}
