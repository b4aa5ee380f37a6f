//! The subscripts of `linalg`'s convolutions and poolings, which follow from their names.
//!
//! In `conv_2d_nhwc_hwcf` each letter is a dimension: first those of the input, then the filter's.

use super::Operation;
use super::maps::{Map, Term};
use crate::formats::mlir::syntax::integers;

/// The letters along which a window slides.
const SPATIAL: &str = "dhw";

/// The letters of the input, the filter and the output.
fn layouts(verb: &str) -> Option<[String; 3]> {
    let spatial = |input: &str| input.chars().filter(|&it| SPATIAL.contains(it)).collect();
    Some(match Vec::from_iter(verb.split('_'))[..] {
        ["conv", rank] => {
            let rank = ["3d", "2d", "1d"].iter().position(|&it| it == rank)?;
            [(); 3].map(|()| SPATIAL[rank..].to_owned())
        }
        ["conv", _, input, filter, ..] => [input.into(), filter.into(), input.replace('c', "f")],
        ["depthwise", "conv", _, input, filter, ..] => [
            input.into(),
            filter.into(),
            format!("{input}{}", if filter.ends_with('m') { "m" } else { "" }),
        ],
        ["pooling", input, ..] => [input.into(), spatial(input), input.into()],
        _ => return None,
    })
}

/// The maps of the input, the filter and the output.
pub fn maps(operation: &Operation<'_>) -> Option<[Map; 3]> {
    let [input, filter, output] = layouts(operation.verb())?;
    // A capital letter is the loop over the window.
    let filter = String::from_iter(
        filter.chars().map(|it| if SPATIAL.contains(it) { it.to_ascii_uppercase() } else { it }),
    );
    let loops =
        Vec::from_iter(output.chars().chain(filter.chars().filter(|&it| !output.contains(it))));
    let counter = |letter| loops.iter().position(|&it| it == letter).map(Term::Input);
    let [mut strides, mut dilations] = ["strides", "dilations"].map(|name| {
        let numbers = operation.syntax.attribute(name).map_or(vec![1], integers);
        numbers.into_iter().map(Term::Constant).cycle()
    });
    let sliding = |letter: char| {
        if !SPATIAL.contains(letter) {
            return Some(vec![counter(letter)?]);
        }
        let (outer, inner) = (counter(letter)?, counter(letter.to_ascii_uppercase())?);
        Some(vec![
            outer,
            strides.next()?,
            Term::Multiply,
            inner,
            dilations.next()?,
            Term::Multiply,
            Term::Add,
        ])
    };
    let plain = |letters: &str| {
        letters.chars().map(|letter| Some(vec![counter(letter)?])).collect::<Option<_>>()
    };
    let results =
        [input.chars().map(sliding).collect::<Option<_>>()?, plain(&filter)?, plain(&output)?];
    Some(results.map(|results| Map { inputs: loops.len(), results }))
}
