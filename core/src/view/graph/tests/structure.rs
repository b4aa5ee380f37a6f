//! What other formats have that LLVM IR has not.

use super::*;

const SHADER: &str = "
OpCapability Shader
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%bool = OpTypeBool
%c = OpConstantTrue %bool
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
OpBranch %head
%head = OpLabel
OpLoopMerge %after %again None
OpBranch %body
%body = OpLabel
OpSelectionMerge %rest None
OpBranchConditional %c %leave %rest
%leave = OpLabel
OpBranch %after
%rest = OpLabel
OpBranch %again
%again = OpLabel
OpBranch %head
%after = OpLabel
OpReturn
OpFunctionEnd
";

fn frames(scene: &Scene) -> Vec<&str> {
    scene.frames.iter().map(|frame| frame.title.as_str()).collect()
}

#[test]
fn constructs_are_frames_with_their_merge_and_continue_edges() {
    let scene = Sample::new(SHADER).scene();
    assert_eq!(frames(&scene), ["loop 1", "selection", "continue"]);
    // The block that breaks out is in the loop construct, though not in the natural loop.
    assert!(scene.frames[..2].iter().all(|frame| frame.rect.encloses(scene.nodes[3].rect)));
    let wires = wires(&scene);
    for wire in ["head continue> again", "head merge> after", "body F, merge> rest"] {
        assert!(wires.iter().any(|each| each == wire), "no {wire} in {wires:?}");
    }
}

#[test]
fn constructs_fold() {
    let sample = Sample::new(SHADER);
    let selection = sample.draw(toggled(&["selection body"]));
    assert_eq!(titles(&selection), ["entry", "head", "selection: body", "rest", "again", "after"]);
    assert_eq!(frames(&selection), ["loop 1", "continue"]);
    let all = sample.draw(toggled(&["loop head"]));
    assert_eq!((titles(&all), frames(&all)), (vec!["entry", "loop 1: head", "after"], vec![]));
}
