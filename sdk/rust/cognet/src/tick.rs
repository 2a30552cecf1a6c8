//! One run of a system: what it was given, and what it writes.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::arrays::Arrays;
use crate::declaration::Declaration;
use crate::json::{quote, Json};
use crate::values::{Decode, Encode, Encoder};

/// A type of the generated crate `components` that an entity can hold. Only that crate implements it.
pub trait Component: Decode + Encode {
    /// Its full name, such as `vision/frame`.
    const NAME: &'static str;
}

/// What [`Tick::query`] takes: a component, or a tuple of two to six.
pub trait Query: Sized {
    #[doc(hidden)]
    const NAMES: &'static [&'static str];

    #[doc(hidden)]
    fn fetch(tick: &Tick, entity: &str) -> Option<Self>;
}

impl<A: Component> Query for A {
    const NAMES: &'static [&'static str] = &[A::NAME];

    fn fetch(tick: &Tick, entity: &str) -> Option<Self> {
        tick.get(entity)
    }
}

macro_rules! tuples {
    ($(($($part:ident)+))*) => {$(
        impl<$($part: Component),+> Query for ($($part),+) {
            const NAMES: &'static [&'static str] = &[$($part::NAME),+];

            fn fetch(tick: &Tick, entity: &str) -> Option<Self> {
                Some(($(tick.get::<$part>(entity)?),+))
            }
        }
    )*};
}

tuples! { (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) }

/// Values by component, and then by entity.
type Tables = BTreeMap<String, BTreeMap<String, Json>>;

/// The world as it was when a run began. A run never sees its own writes.
///
/// A run fails, and none of its writes land, if it touches a component that it did not declare
/// or sets a number that is not finite outside a list.
pub struct Tick {
    declaration: Declaration,
    message: Json,
    arrays: Arrays,
    reads: Tables,
    recalls: Tables,
    ages: Tables,
    written: Encoder,
    /// The first reason for the run to fail. It has a lock so that threads can share a `&Tick`.
    fault: Mutex<Option<String>>,
}

fn tables(components: &Json) -> Tables {
    let table =
        |(name, rows): &(String, Json)| (name.clone(), rows.members().iter().cloned().collect());
    components.members().iter().map(table).collect()
}

fn cell<'a>(tables: &'a Tables, component: &str, entity: &str) -> Option<&'a Json> {
    tables.get(component)?.get(entity)
}

impl Tick {
    pub(crate) fn new(declaration: Declaration, message: Json, arrays: Arrays) -> Tick {
        let mut reads = tables(message.get("reads"));
        let mut add = |entity: &str, components: &Json| {
            for (name, value) in components.members() {
                let table = reads.entry(name.clone()).or_default();
                table.insert(entity.to_owned(), value.clone());
            }
        };
        for entity in message.get("entities").items() {
            add(entity.get("entity_id").text(), entity.get("components"));
        }
        add("world", message.get("resources"));
        Tick {
            reads,
            recalls: tables(message.get("recalls")),
            ages: tables(message.get("ages")),
            declaration,
            message,
            arrays,
            written: Encoder::default(),
            fault: Mutex::new(None),
        }
    }

    /// The tick whose values these are.
    pub fn number(&self) -> u64 {
        self.message.get("tick").number().unwrap_or(0)
    }

    /// That tick's time, in seconds on the robot's steady clock.
    pub fn now(&self) -> f64 {
        self.message.get("now").number().unwrap_or(0.0)
    }

    /// Returns each entity that holds a component, or all of a tuple of them, in the order of ids.
    pub fn query<Q: Query>(&self) -> Vec<(String, Q)> {
        if !Q::NAMES.iter().all(|name| self.may_read(name)) {
            return Vec::new();
        }
        let entities = self
            .reads
            .get(Q::NAMES[0])
            .into_iter()
            .flat_map(BTreeMap::keys);
        entities
            .filter_map(|id| Some((id.clone(), Q::fetch(self, id)?)))
            .collect()
    }

    /// Returns one entity's component, if it has it. A resource is on the entity `world`.
    pub fn get<C: Component>(&self, entity: &str) -> Option<C> {
        self.may_read(C::NAME).then_some(())?;
        self.decode(C::NAME, cell(&self.reads, C::NAME, entity)?)
    }

    /// Returns one entity's component as it was at the end of the tick before.
    pub fn recall<C: Component>(&self, entity: &str) -> Option<C> {
        self.declares("recalls", C::NAME).then_some(())?;
        self.decode(C::NAME, cell(&self.recalls, C::NAME, entity)?)
    }

    /// Returns the seconds since a component that is read was written; infinity if it is absent.
    pub fn age<C: Component>(&self, entity: &str) -> f64 {
        let age = cell(&self.ages, C::NAME, entity).and_then(Json::number);
        self.may_read(C::NAME)
            .then_some(age)
            .flatten()
            .unwrap_or(f64::INFINITY)
    }

    /// Returns every value written since the last run, oldest first, each after its entity.
    pub fn stream<C: Component>(&self) -> Vec<(String, C)> {
        let entry = |item: &Json| {
            let value = self.decode(C::NAME, item.get("value"))?;
            Some((item.get("entity_id").text().to_owned(), value))
        };
        let items = self.streamed(C::NAME).get("values").items();
        items.iter().filter_map(entry).collect()
    }

    /// Returns how many values are missing from a stream because the system fell behind.
    pub fn lost<C: Component>(&self) -> u64 {
        self.streamed(C::NAME).get("lost").number().unwrap_or(0)
    }

    /// Writes a component. Writes land together, and only if the run returns in time.
    pub fn set<C: Component>(&mut self, entity: &str, value: C) {
        self.begin_mutation(entity, C::NAME);
        self.written
            .print(format_args!(r#""set_components":{{"{}":"#, C::NAME));
        if let Err(fault) = value.encode(&mut self.written) {
            self.fail(format!("{}{fault}", C::NAME));
        }
        self.written.print("}}");
    }

    /// Takes a component off an entity.
    pub fn remove<C: Component>(&mut self, entity: &str) {
        self.begin_mutation(entity, C::NAME);
        self.written
            .print(format_args!(r#""remove_components":["{}"]}}"#, C::NAME));
    }

    pub(crate) fn settings<S: Decode + Default>(&self) -> Option<S> {
        match self.message.get("settings") {
            Json::Null => Some(S::default()), // the robot does not have this system's file
            settings => self.decode("settings", settings),
        }
    }

    /// Returns the run's writes, or why it failed.
    pub(crate) fn finish(self) -> Result<Encoder, String> {
        let fault = self
            .fault
            .into_inner()
            .unwrap_or_else(|lock| lock.into_inner());
        fault.map_or(Ok(self.written), Err)
    }

    pub(crate) fn fail(&self, why: String) {
        if let Ok(mut fault) = self.fault.lock() {
            fault.get_or_insert(why);
        }
    }

    fn decode<T: Decode>(&self, name: &str, json: &Json) -> Option<T> {
        let decoded = T::decode(json, &self.arrays);
        decoded
            .map_err(|fault| self.fail(format!("{name}{fault}")))
            .ok()
    }

    fn streamed(&self, name: &str) -> &Json {
        self.declares("streams", name);
        self.message.get("streams").get(name)
    }

    fn begin_mutation(&mut self, entity: &str, name: &str) {
        self.declares("writes", name);
        self.written.comma();
        self.written
            .print(format_args!(r#"{{"entity_id":{},"#, quote(entity)));
    }

    fn may_read(&self, name: &str) -> bool {
        self.declaration.has("has_all", name)
            || self.declaration.has("include_resources", name)
            || self.declares("reads", name)
    }

    /// Fails the run unless the component is listed under the key.
    fn declares(&self, key: &str, name: &str) -> bool {
        let declared = self.declaration.has(key, name);
        if !declared {
            self.fail(format!("{name} is not declared: add it to {key}"));
        }
        declared
    }
}
