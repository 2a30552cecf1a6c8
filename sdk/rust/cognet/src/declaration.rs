//! What a system reads and writes, and when it runs.

use crate::json::quote;

/// The keys of `system!`, but for `settings` and `run`.
#[derive(Clone, Default)]
pub struct Declaration {
    lists: Vec<(&'static str, &'static str)>,
    numbers: Vec<(&'static str, i32)>,
}

impl Declaration {
    /// Adds a name to the list of a key.
    pub fn name(&mut self, key: &'static str, name: &'static str) {
        self.lists.push((key, name));
    }

    pub fn number(&mut self, key: &'static str, number: i32) {
        self.numbers.push((key, number));
    }

    pub(crate) fn has(&self, key: &str, name: &str) -> bool {
        self.lists.contains(&(key, name))
    }

    /// Returns the definition in the form that the robot takes.
    pub(crate) fn to_json(&self) -> String {
        let mut members = Vec::new();
        for (i, (key, _)) in self.lists.iter().enumerate() {
            if self.lists[..i].iter().all(|(earlier, _)| earlier != key) {
                let listed = self.lists.iter().filter(|(other, _)| other == key);
                let names: Vec<_> = listed.map(|(_, name)| quote(name)).collect();
                members.push(format!("\"{key}\":[{}]", names.join(",")));
            }
        }
        members.extend(self.numbers.iter().map(|(key, n)| format!("\"{key}\":{n}")));
        format!("{{{}}}", members.join(","))
    }
}
