//! An API of items in memory, which lists them in pages. Any path that ends in `/items` has the same ones.

use crate::mock::{Answer, Asked, Mock};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub struct Items {
    pub mock: Mock,
    store: Arc<Mutex<Store>>,
}

pub struct Store {
    /// By their IDs.
    pub items: BTreeMap<String, Json>,
    pub delay: Duration,
    pub page_size: usize,
    pub has_total: bool,
    made: usize,
}

impl Items {
    pub fn start() -> Self {
        let store = Arc::new(Mutex::new(Store {
            items: BTreeMap::new(),
            delay: Duration::ZERO,
            page_size: 100,
            has_total: true,
            made: 0,
        }));
        let served = store.clone();
        let mock = Mock::start(move |asked| {
            let mut store = served.lock().unwrap();
            store.answer(asked).after(store.delay)
        });
        Self { mock, store }
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap()
    }

    /// Takes the requests so far, and counts those for pages and those for one item.
    pub fn pages_and_reads(&self) -> (usize, usize) {
        let lines = self.mock.lines();
        let count = |start| lines.iter().filter(|it| it.starts_with(start)).count();
        (count("GET /items?"), count("GET /items/"))
    }
}

impl Store {
    /// They come before all that are made through the API.
    pub fn add_unmanaged(&mut self, count: usize) {
        let ids = (0..count).map(|number| format!("a{number:07}"));
        self.items.extend(ids.map(|id| {
            (
                id.clone(),
                json!({"id": id, "name": id, "size": 3, "on": true}),
            )
        }));
    }

    fn answer(&mut self, asked: &Asked) -> Answer {
        let line = asked.line();
        let Some((start, rest)) = line.split_once("/items") else {
            return Answer::json(404, json!({"message": "there are only items"}));
        };
        let method = start.split(' ').next().unwrap_or_default();
        let id = rest.trim_start_matches('/');
        let item = match method {
            "POST" => Some(self.create(asked.json())),
            "GET" if id == rest => return self.page(rest),
            "GET" => self.items.get(id).cloned(),
            "DELETE" => self.items.remove(id),
            _ => self
                .items
                .get_mut(id)
                .map(|item| merged(item, &asked.json())),
        };
        match item {
            Some(item) => Answer::json(200, item),
            None => Answer::json(404, json!({"message": "no such item"})),
        }
    }

    fn create(&mut self, mut item: Json) -> Json {
        self.made += 1;
        let id = format!("m{:07}", self.made);
        item["id"] = json!(id);
        self.items.insert(id, item.clone());
        item
    }

    fn page(&self, query: &str) -> Answer {
        let number = query
            .strip_prefix("?page=")
            .map_or(1, |it| it.parse().unwrap());
        let from_here = self.items.values().skip((number - 1) * self.page_size);
        let page = Answer::json(200, from_here.take(self.page_size).cloned().collect());
        if self.has_total {
            page.header("x-total-count", self.items.len())
        } else {
            page
        }
    }
}

fn merged(item: &mut Json, changes: &Json) -> Json {
    for (name, value) in changes.as_object().unwrap() {
        item[name] = value.clone();
    }
    item.clone()
}
