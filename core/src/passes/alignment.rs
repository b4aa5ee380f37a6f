//! Two pipelines side by side, so that a pass that both run is on one line.

/// For each line, the step that each pipeline takes there. As many lines as can be have two.
pub fn align(passes: [&[&str]; 2]) -> Vec<[Option<usize>; 2]> {
    let [left, right] = passes;
    // How many lines can be shared from each pair of steps on.
    let mut shared = vec![vec![0_u16; right.len() + 1]; left.len() + 1];
    for a in (0..left.len()).rev() {
        for b in (0..right.len()).rev() {
            shared[a][b] = if left[a] == right[b] {
                shared[a + 1][b + 1] + 1
            } else {
                shared[a + 1][b].max(shared[a][b + 1])
            };
        }
    }
    let (mut a, mut b, mut lines) = (0, 0, Vec::new());
    while a < left.len() || b < right.len() {
        let takes = match (left.get(a), right.get(b)) {
            (Some(ours), Some(theirs)) if ours == theirs => [true, true],
            (Some(_), Some(_)) if shared[a + 1][b] >= shared[a][b + 1] => [true, false],
            (_, theirs) => [theirs.is_none(), theirs.is_some()],
        };
        lines.push([takes[0].then_some(a), takes[1].then_some(b)]);
        (a, b) = (a + usize::from(takes[0]), b + usize::from(takes[1]));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_passes_share_a_line() {
        let lines = align([&["sroa", "gvn", "dce", "licm"], &["sroa", "dce", "gvn", "dce"]]);
        let (one, none) = (Some, None);
        let expected =
            [[one(0), one(0)], [none, one(1)], [one(1), one(2)], [one(2), one(3)], [one(3), none]];
        assert_eq!(lines, expected);
    }
}
