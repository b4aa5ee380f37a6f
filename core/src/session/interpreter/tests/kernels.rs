//! A block of threads.

use super::*;

/// Each thread writes the word `stride` times its index, and reads the first.
const KERNEL: &str = r#"
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global [4096 x i32] undef
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
define ptx_kernel void @k(ptr %out, i32 %stride) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = mul i32 %x, %stride
  %at = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 %x, ptr addrspace(3) %at
  %first = load i32, ptr addrspace(3) @tile
  %to = getelementptr i32, ptr %out, i32 %index
  store i32 %first, ptr %to
  ret void
}
"#;

/// With a stride of `s` words, a warp's 32 threads share `32 / gcd(s, 32)` banks.
#[test]
fn a_warp_shows_its_banks_and_sectors() {
    for (stride, ways, sectors) in [(1, 1, 4), (2, 2, 8), (32, 32, 32), (33, 1, 32)] {
        let mut viewer = Viewer::new(KERNEL, "k", &["i32[0; 4096]", &stride.to_string()]);
        viewer.run.input.block = "32".into();
        let banks = viewer.ask(0, Some("store i32 %x")).step.unwrap().warp.unwrap();
        let loads = Vec::from_iter(banks.units.iter().map(|it| it.load).filter(|&it| it > 0));
        assert_eq!(loads, vec![ways; 32 / ways as usize]);
        assert_eq!(banks.links[3], (3, 3 * stride % 32));
        assert_eq!(viewer.tag(0, "store i32 %x").contains("-way bank conflict"), ways > 1);
        assert_eq!(
            viewer.ask(7, Some("store i32 %first")).step.unwrap().warp.unwrap().units.len(),
            sectors
        );
    }
}

#[test]
fn a_thread_stops_at_its_own_steps_and_a_race_leads_to_its_step() {
    let mut viewer = Viewer::new(KERNEL, "k", &["", "1"]);
    (viewer.run.input.block, viewer.run.thread) = ("64".into(), 40);
    assert_eq!(viewer.stops(Direction::Forward, Stride::Operation, None), Vec::from_iter(9..=16));
    assert_eq!(viewer.tag(9, "%x ="), "= 40");
    let findings = viewer.at(0).findings[0].to_string();
    assert!(findings.contains("[Race]") && findings.contains("See step 5."), "{findings}");
    viewer.run.input.block = "wide".into();
    assert!(viewer.ask(0, None).step.unwrap_err().contains("such as 32,8"));
}
