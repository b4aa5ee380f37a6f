//! Asking for the next picture together with the request that leads to it.
//!
//! A key press makes the browser paint, and a reply waits for that frame. So typing and stepping
//! through passes take one trip to the worker, and not two. The page expects to ask about the new
//! text what it asks about this one. The answers are used only if it then does.

use super::requests;
use crate::effect::Effect;
use crate::event::Event;
use crate::protocol::{Reply, Request};
use crate::state::State;

/// Adds the questions about the picture, unless the worker will need more before it can draw.
pub fn with_questions(state: &State, request: Request) -> Request {
    let questions = requests::questions(state).filter(|_| state.tied().is_none());
    let Some(mut questions) = questions else { return request };
    questions.take_details();
    Request::Ahead(Box::new(request), Box::new(questions))
}

/// Takes back a request whose answers have come ahead of it, and gives its reply.
pub fn redeem(state: &mut State) -> Option<Event> {
    let (mut answered, mut answers) = state.worker.ahead.take()?;
    let (place, ticket, wanted) = state.effects.iter().zip(0..).find_map(|(effect, place)| {
        let Effect::Ask(ticket, request) = effect else { return None };
        let Request::Questions(wanted) = &**request else { return None };
        Some((place, *ticket, wanted))
    })?;
    answered.retain(&mut answers, wanted);
    if answered != *wanted {
        return None;
    }
    state.effects.remove(place);
    Some(Event::Answered(ticket, Ok(Reply::Answers(answers))))
}
