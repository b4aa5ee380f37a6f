//! Functions in which one part repeats, so that answering every query takes quadratic time. Each
//! has an access called `%first` above those parts, and one called `%last` below them.

type Shape = fn(usize) -> String;

pub const ALL: [(&str, Shape); 14] = [
    ("dispatch loop", dispatch_loop),
    ("calls in a loop", calls_in_a_loop),
    ("chain of readers", chain_of_readers),
    ("wide pointer phi", wide_pointer_phi),
    ("wide phi in a loop", wide_phi_in_a_loop),
    ("wide index phi", wide_index_phi),
    ("two wide phis", two_wide_phis),
    ("chain of fields", chain_of_fields),
    ("many assumes", many_assumes),
    ("assumes of one index", assumes_of_one_index),
    ("long scope lists", long_scope_lists),
    ("invariant group", invariant_group),
    ("MLIR conditionals", mlir_conditionals),
    ("SPIR-V decorations", spirv_decorations),
];

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| part(index) + "\n").collect()
}

fn listed(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(", ")
}

fn llvm(body: &str, last: &str) -> String {
    format!(
        "define i32 @shape(ptr %in, ptr %out, i32 %code) {{
%first = load i32, ptr %in, !invariant.group !0
{body}
%last = load i32, {last}
ret i32 %last
}}
declare void @handle(i32)
declare void @llvm.assume(i1)
declare i32 @look(i32) memory(read)
!0 = !{{}}
"
    )
}

/// A switch with `count` cases, each of which goes on to `next`.
fn switch(count: usize, default: &str, next: &str, case: impl Fn(usize) -> String) -> String {
    let labels = each(count, |k| format!("i32 {k}, label %case{k}"));
    let cases = each(count, |k| format!("case{k}:\n{}\nbr label %{next}", case(k)));
    format!("switch i32 %code, label %{default} [\n{labels}]\n{cases}")
}

fn in_a_loop(count: usize, case: impl Fn(usize) -> String) -> String {
    llvm(&format!("br label %top\ntop:\n{}done:", switch(count, "done", "top", case)), "ptr %in")
}

fn dispatch_loop(count: usize) -> String {
    in_a_loop(count, |k| format!("%word{k} = load i32, ptr %in\nstore i32 {k}, ptr %out"))
}

fn calls_in_a_loop(count: usize) -> String {
    in_a_loop(count, |k| format!("call void @handle(i32 {k})"))
}

fn chain_of_readers(count: usize) -> String {
    let link = |k| format!("%seen{k} = call i32 @look(i32 {k})\nbr label %link{k}\nlink{k}:");
    llvm(&each(count, link), "ptr %in")
}

fn wide_pointer_phi(count: usize) -> String {
    let field = |k| format!("%field{k} = getelementptr i32, ptr %out, i32 {k}");
    let phi = listed(count, |k| format!("[%field{k}, %case{k}]"));
    let uses = each(count, |k| format!("store i32 {k}, ptr %in\n%read{k} = load i32, ptr %chosen"));
    let switch = switch(count, "case0", "join", field);
    llvm(&format!("{switch}join:\n%chosen = phi ptr {phi}\n{uses}"), "ptr %chosen")
}

fn wide_index_phi(count: usize) -> String {
    let phi = listed(count, |k| format!("[{k}, %case{k}]"));
    let switch = switch(count, "case0", "join", |k| format!("store i32 {k}, ptr %out"));
    let element = "%element = getelementptr i32, ptr %in, i32 %index";
    llvm(&format!("{switch}join:\n%index = phi i32 {phi}\n{element}"), "ptr %element")
}

/// Every choice of the phi has to be compared with every store, to find that none is written.
fn wide_phi_in_a_loop(count: usize) -> String {
    let field = |k| format!("%field{k} = getelementptr i32, ptr %in, i32 {k}");
    let phi = listed(count, |k| format!("[%field{k}, %case{k}]"));
    let switch = switch(count, "case0", "join", field);
    let stores = each(count, |k| format!("store i32 {k}, ptr %local"));
    format!(
        "define void @shape(ptr %in, i32 %code) {{
%local = alloca i32
%first = load i32, ptr %local
{switch}join:
%chosen = phi ptr {phi}
br label %top
top:
{stores}%last = load i32, ptr %chosen
br label %top
}}"
    )
}

/// Two indices that differ on every edge. Their phis list the edges in opposite orders.
fn two_wide_phis(count: usize) -> String {
    let indices = listed(count, |k| format!("[{}, %case{k}]", 3 * k));
    let successors =
        listed(count, |k| format!("[{}, %case{}]", 3 * (count - k) - 2, count - 1 - k));
    let switch = switch(count, "case0", "join", |_| String::new());
    let uses = each(count, |k| format!("store i32 {k}, ptr %next\n%read{k} = load i32, ptr %this"));
    let body = format!(
        "{switch}join:
%index = phi i32 {indices}
%successor = phi i32 {successors}
%this = getelementptr i32, ptr %in, i32 %index
%next = getelementptr i32, ptr %in, i32 %successor
{uses}"
    );
    llvm(&body, "ptr %this")
}

/// Each store has an address of its own, so no two searches share a scan.
fn chain_of_fields(count: usize) -> String {
    let fields = each(count, |k| format!("%field{k} = getelementptr i32, ptr %out, i32 {k}"));
    let link = |k| format!("store i32 {k}, ptr %field{k}\nbr label %link{k}\nlink{k}:");
    llvm(&(fields + &each(count, link)), "ptr %in")
}

/// Stores to elements of `%in`, each after an assumption about the index that `index` names.
fn assumed_indices(count: usize, index: impl Fn(usize) -> String) -> String {
    let part = |k| {
        let index = index(k);
        format!(
            "%index{k} = load i32, ptr %out
%holds{k} = icmp sgt i32 {index}, {k}
call void @llvm.assume(i1 %holds{k})
%element{k} = getelementptr inbounds i32, ptr %in, i32 {index}
store i32 {k}, ptr %element{k}"
        )
    };
    llvm(&each(count, part), "ptr %in")
}

fn many_assumes(count: usize) -> String {
    assumed_indices(count, |k| format!("%index{k}"))
}

fn assumes_of_one_index(count: usize) -> String {
    assumed_indices(count, |_| "%code".to_owned())
}

fn long_scope_lists(count: usize) -> String {
    let stores = each(count, |k| format!("store i32 {k}, ptr %out, !noalias !2"));
    let list = listed(count, |k| format!("!{}", k + 3));
    let scopes = each(count, |k| format!("!{0} = distinct !{{!{0}, !1}}", k + 3));
    let loads = each(count, |k| format!("%read{k} = load i32, ptr %in, !alias.scope !2"));
    let function = llvm(&format!("{loads}{stores}"), "ptr %in, !alias.scope !2");
    format!("{function}!1 = distinct !{{!1}}\n!2 = !{{{list}}}\n{scopes}")
}

fn invariant_group(count: usize) -> String {
    let access = "ptr %in, !invariant.group !0";
    let link = |k| format!("%table{k} = load i32, {access}\nbr label %link{k}\nlink{k}:");
    llvm(&each(count, link), access)
}

fn mlir_conditionals(count: usize) -> String {
    let arms = each(count, |_| {
        "scf.if %test {\nmemref.store %first, %out[%at] : memref<?xi32>\n}".to_owned()
    });
    format!(
        "func.func @shape(%in: memref<?xi32>, %out: memref<?xi32>, %at: index, %test: i1) {{
%first = memref.load %in[%at] : memref<?xi32>
{arms}%last = memref.load %in[%at] : memref<?xi32>
return
}}"
    )
}

fn spirv_decorations(count: usize) -> String {
    let decorations = each(count, |k| format!("OpDecorate %cell UserSemantic \"use {k}\""));
    let stores = each(count, |_| "OpStore %cell %first".to_owned());
    format!(
        "OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %shape \"shape\" %cell
{decorations}%void = OpTypeVoid
%word = OpTypeInt 32 0
%pointer = OpTypePointer Workgroup %word
%signature = OpTypeFunction %void
%cell = OpVariable %pointer Workgroup
%shape = OpFunction %void None %signature
%start = OpLabel
%first = OpLoad %word %cell
{stores}%last = OpLoad %word %cell
OpReturn
OpFunctionEnd"
    )
}
