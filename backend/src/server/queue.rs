//! Who compiles next.
//!
//! Clients take turns: each address has a line of its own, and a free worker goes to the next line
//! in rotation. So one address with a hundred requests delays another's single request by one
//! compile, not by a hundred.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot;

/// Why a compile got no turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Busy {
    #[error("too many compiles from this address are waiting")]
    Client,
    #[error("the server is busy")]
    Server,
}

pub struct Queue {
    workers: usize,
    places: usize,
    patience: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running: usize,
    /// In the order in which they will be served.
    lines: VecDeque<Line>,
}

struct Line {
    client: IpAddr,
    waiting: VecDeque<oneshot::Sender<Turn>>,
}

/// The right to one worker, which passes on when this is dropped.
pub struct Turn(Option<Arc<Queue>>);

impl Queue {
    pub fn new(workers: usize, places: usize, patience: Duration) -> Self {
        Self { workers, places, patience, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a worker. Dropping the future gives up the place.
    pub async fn turn(self: &Arc<Self>, client: IpAddr) -> Result<Turn, Busy> {
        let called = {
            let mut state = self.state();
            if state.running < self.workers {
                state.running += 1;
                return Ok(Turn(Some(self.clone())));
            }
            state.join(client, self.places)?
        };
        let called = tokio::time::timeout(self.patience, called).await;
        called.ok().and_then(Result::ok).ok_or(Busy::Server)
    }

    /// How many compiles are running, and how many are waiting.
    pub fn load(&self) -> (usize, usize) {
        let mut state = self.state();
        (state.running, state.waiting())
    }

    /// Tells all who wait that the server is busy.
    pub fn clear(&self) {
        self.state().lines.clear();
    }
}

impl State {
    /// Counts those who still wait, and forgets the others.
    fn waiting(&mut self) -> usize {
        self.lines.retain_mut(|line| {
            line.waiting.retain(|waiter| !waiter.is_closed());
            !line.waiting.is_empty()
        });
        self.lines.iter().map(|line| line.waiting.len()).sum()
    }

    fn join(&mut self, client: IpAddr, places: usize) -> Result<oneshot::Receiver<Turn>, Busy> {
        if self.waiting() >= places {
            return Err(Busy::Server);
        }
        let (waiter, called) = oneshot::channel();
        match self.lines.iter_mut().find(|line| line.client == client) {
            Some(line) if 4 * line.waiting.len() >= 3 * places => return Err(Busy::Client),
            Some(line) => line.waiting.push_back(waiter),
            None => self.lines.push_back(Line { client, waiting: [waiter].into() }),
        }
        Ok(called)
    }

    fn next(&mut self) -> Option<oneshot::Sender<Turn>> {
        let mut line = self.lines.pop_front()?;
        let waiter = line.waiting.pop_front();
        if !line.waiting.is_empty() {
            self.lines.push_back(line);
        }
        waiter
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let Some(queue) = self.0.take() else { return };
        let mut state = queue.state();
        while let Some(waiter) = state.next() {
            match waiter.send(Turn(Some(queue.clone()))) {
                Ok(()) => return,
                // That one has gone. The turn is still ours to give, so it must not pass itself on.
                Err(mut unwanted) => unwanted.0 = None,
            }
        }
        state.running -= 1;
    }
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll, Waker};

    use super::*;

    type Waiter = Pin<Box<dyn Future<Output = Result<Turn, Busy>>>>;

    fn poll(waiter: &mut Waiter) -> Option<Result<Turn, Busy>> {
        match waiter.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }

    fn ask(queue: &Arc<Queue>, client: u8) -> (Waiter, Option<Result<Turn, Busy>>) {
        let queue = queue.clone();
        let mut waiter: Waiter =
            Box::pin(async move { queue.turn([10, 0, 0, client].into()).await });
        let first = poll(&mut waiter);
        (waiter, first)
    }

    fn busy_queue(places: usize) -> (Arc<Queue>, Turn) {
        let queue = Arc::new(Queue::new(1, places, Duration::from_secs(600)));
        let turn = ask(&queue, 0).1.unwrap().unwrap();
        (queue, turn)
    }

    #[tokio::test]
    async fn addresses_take_turns() {
        let (queue, mut turn) = busy_queue(8);
        let mut waiters = [1, 1, 1, 2].map(|client| ask(&queue, client).0);
        for next in [0, 3, 1, 2] {
            assert!(poll(&mut waiters[next]).is_none());
            drop(turn);
            turn = poll(&mut waiters[next]).unwrap().unwrap();
        }
        drop(turn);
        assert_eq!(queue.load(), (0, 0));
    }

    #[tokio::test]
    async fn one_address_cannot_take_every_place() {
        let (queue, _turn) = busy_queue(4);
        let asked = [1, 1, 1, 1, 2, 3].map(|client| ask(&queue, client));
        let refusals = asked.map(|(_, first)| first.and_then(Result::err));
        assert_eq!(refusals, [None, None, None, Some(Busy::Client), None, Some(Busy::Server)]);
    }

    #[tokio::test]
    async fn a_turn_is_not_lost_on_one_who_has_left() {
        let (queue, turn) = busy_queue(4);
        let [early, late, mut last] = [1, 2, 3].map(|client| ask(&queue, client).0);
        drop(early);
        drop(turn);
        drop(late);
        assert!(poll(&mut last).unwrap().is_ok());
        assert_eq!(queue.load(), (0, 0));
    }
}
