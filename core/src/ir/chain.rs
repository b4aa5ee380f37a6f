//! Doubly linked lists kept in side tables.
//!
//! One type serves every list in the IR: the operations of a block, the blocks of a region, the
//! uses of a value and the edges into a block.

use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{EntityRef, SecondaryMap};

/// A typed index that has a spare value to stand for "none".
pub(super) trait Id: EntityRef + ReservedValue {}

impl<T: EntityRef + ReservedValue> Id for T {}

#[derive(Clone, Debug)]
struct Ends<Item: Id> {
    first: PackedOption<Item>,
    last: PackedOption<Item>,
}

#[derive(Clone, Debug)]
struct Link<Owner: Id, Item: Id> {
    owner: PackedOption<Owner>,
    previous: PackedOption<Item>,
    next: PackedOption<Item>,
}

/// A list of items for each owner. An item is in at most one list.
#[derive(Clone, Debug)]
pub(super) struct Chains<Owner: Id, Item: Id> {
    ends: SecondaryMap<Owner, Ends<Item>>,
    links: SecondaryMap<Item, Link<Owner, Item>>,
}

impl<Owner: Id, Item: Id> Link<Owner, Item> {
    fn detached() -> Self {
        Self { owner: None.into(), previous: None.into(), next: None.into() }
    }
}

impl<Owner: Id, Item: Id> Default for Chains<Owner, Item> {
    fn default() -> Self {
        Self {
            ends: SecondaryMap::with_default(Ends { first: None.into(), last: None.into() }),
            links: SecondaryMap::with_default(Link::detached()),
        }
    }
}

impl<Owner: Id, Item: Id> Chains<Owner, Item> {
    pub fn reserve(&mut self, owners: usize, items: usize) {
        self.ends.resize(owners);
        self.links.resize(items);
    }

    pub fn owner(&self, item: Item) -> Option<Owner> {
        self.links[item].owner.expand()
    }

    pub fn first(&self, owner: Owner) -> Option<Item> {
        self.ends[owner].first.expand()
    }

    pub fn last(&self, owner: Owner) -> Option<Item> {
        self.ends[owner].last.expand()
    }

    pub fn next(&self, item: Item) -> Option<Item> {
        self.links[item].next.expand()
    }

    pub fn previous(&self, item: Item) -> Option<Item> {
        self.links[item].previous.expand()
    }

    pub fn iter(&self, owner: Owner) -> Iter<'_, Owner, Item> {
        Iter { chains: self, rest: self.first(owner).zip(self.last(owner)) }
    }

    /// Moves `item` into `owner`'s list: before `next`, or to the end.
    pub fn insert(&mut self, owner: Owner, item: Item, next: Option<Item>) {
        if next == Some(item) {
            return;
        }
        self.remove(item);
        let Some(next) = next else { return self.push(owner, item) };
        self.links[item].owner = owner.into();
        self.join(owner, self.previous(next), Some(item));
        self.join(owner, Some(item), Some(next));
    }

    /// Adds an item that is in no list to the end of `owner`'s.
    #[inline]
    pub fn push(&mut self, owner: Owner, item: Item) {
        let ends = &mut self.ends[owner];
        let previous = std::mem::replace(&mut ends.last, item.into());
        match previous.expand() {
            Some(previous) => self.links[previous].next = item.into(),
            None => ends.first = item.into(),
        }
        self.links[item] = Link { owner: owner.into(), previous, next: None.into() };
    }

    /// Takes `item` out of its list, if it is in one.
    pub fn remove(&mut self, item: Item) {
        if let Some(owner) = self.owner(item) {
            self.join(owner, self.previous(item), self.next(item));
            self.links[item] = Link::detached();
        }
    }

    /// Makes two items neighbours. `None` stands for that end of the list.
    fn join(&mut self, owner: Owner, left: Option<Item>, right: Option<Item>) {
        match left {
            Some(left) => self.links[left].next = right.into(),
            None => self.ends[owner].first = right.into(),
        }
        match right {
            Some(right) => self.links[right].previous = left.into(),
            None => self.ends[owner].last = left.into(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Iter<'a, Owner: Id, Item: Id> {
    chains: &'a Chains<Owner, Item>,
    rest: Option<(Item, Item)>,
}

impl<Owner: Id, Item: Id> Iterator for Iter<'_, Owner, Item> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let (first, last) = self.rest?;
        self.rest = self.chains.next(first).filter(|_| first != last).zip(Some(last));
        Some(first)
    }
}

impl<Owner: Id, Item: Id> DoubleEndedIterator for Iter<'_, Owner, Item> {
    fn next_back(&mut self) -> Option<Item> {
        let (first, last) = self.rest?;
        self.rest = Some(first).zip(self.chains.previous(last).filter(|_| first != last));
        Some(last)
    }
}
