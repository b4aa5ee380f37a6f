//! What a module's data layout and target triple say of sizes, alignments and address spaces.

use crate::ir::meaning::{AddressSpace, Machine};

/// The size of a kind of value in bits, and its alignment in bytes.
#[derive(Clone, Copy)]
struct Rule {
    bits: u32,
    align: u32,
}

pub(super) struct DataLayout {
    /// By address space.
    pointers: Vec<(u32, Rule)>,
    integers: Vec<Rule>,
    floats: Vec<Rule>,
    vectors: Vec<Rule>,
    pub aggregate_align: u32,
    pub is_amdgpu: bool,
    pub is_nvptx: bool,
    pub has_bcmp: bool,
    pub machine: Machine,
}

impl DataLayout {
    pub fn new(data_layout: &str, triple: &str) -> Self {
        let rules =
            |list: &[(u32, u32)]| list.iter().map(|&(bits, align)| Rule { bits, align }).collect();
        let mut target = Self {
            pointers: vec![(0, Rule { bits: 64, align: 8 })],
            integers: rules(&[(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)]),
            floats: Vec::new(),
            vectors: Vec::new(),
            aggregate_align: 1,
            is_amdgpu: triple.starts_with("amdgcn"),
            is_nvptx: triple.starts_with("nvptx"),
            has_bcmp: ["linux", "freebsd", "solaris"].iter().any(|system| triple.contains(system)),
            machine: Machine::default(),
        };
        // LLVM gives x86 modules from before version 18 this alignment as it reads them.
        if triple.starts_with("x86_64") && !data_layout.is_empty() {
            target.specify("i128:128");
        }
        data_layout.split('-').for_each(|specification| _ = target.specify(specification));
        if target.is_amdgpu {
            target.machine.spaces = AMDGPU_SPACES.to_vec();
            target.machine.device_only = vec![3, 5];
        } else if target.is_nvptx {
            target.machine.spaces = NVPTX_SPACES.to_vec();
            target.machine.traced_space = Some(0);
        }
        target
    }

    /// Takes in one part of a data layout, such as `p3:32:32` or `i64:64`.
    fn specify(&mut self, specification: &str) -> Option<()> {
        let (letter, rest) = specification.split_at_checked(1)?;
        let number = |part: &str| if part.is_empty() { Some(0) } else { part.parse().ok() };
        let numbers: Vec<u32> = rest.split(':').map(number).collect::<Option<_>>()?;
        let rule = |bits, align: u32| Rule { bits, align: (align / 8).max(1) };
        let set = |rules: &mut Vec<Rule>, new: Rule| {
            rules.retain(|old| old.bits != new.bits);
            rules.insert(rules.partition_point(|old| old.bits < new.bits), new);
        };
        match (letter, numbers.as_slice()) {
            ("p", &[space, bits, align, ref rest @ ..]) => {
                self.pointers.retain(|old| old.0 != space);
                self.pointers.push((space, rule(bits, align)));
                let index_bits = rest.get(1).copied().unwrap_or(bits);
                self.machine.index_bits.insert(0, (space, index_bits.clamp(1, 64)));
            }
            ("i", &[bits, align, ..]) => set(&mut self.integers, rule(bits, align)),
            ("f", &[bits, align, ..]) => set(&mut self.floats, rule(bits, align)),
            ("v", &[bits, align, ..]) => set(&mut self.vectors, rule(bits, align)),
            ("a", &[_, align, ..]) => self.aggregate_align = rule(0, align).align,
            ("n", widths) => self.machine.integer_bits = widths.to_vec(),
            _ => {}
        }
        Some(())
    }

    /// The bits and the alignment of a pointer. A space without a rule is like the default one.
    pub fn pointer(&self, space: u32) -> (u32, u32) {
        let listed = |space| self.pointers.iter().find(|entry| entry.0 == space);
        listed(space).or_else(|| listed(0)).map_or((64, 8), |(_, rule)| (rule.bits, rule.align))
    }

    /// An integer without a rule aligns like the next wider one, or else like the widest.
    pub fn integer_align(&self, bits: u32) -> u32 {
        let wider = self.integers.iter().find(|rule| rule.bits >= bits);
        wider.or(self.integers.last()).map_or(1, |rule| rule.align)
    }

    pub fn float_align(&self, bits: u32) -> u32 {
        listed_or_natural(&self.floats, bits)
    }

    pub fn vector_align(&self, bits: u32) -> u32 {
        listed_or_natural(&self.vectors, bits)
    }
}

fn listed_or_natural(rules: &[Rule], bits: u32) -> u32 {
    let listed = rules.iter().find(|rule| rule.bits == bits);
    listed.map_or(bits.div_ceil(8).next_power_of_two(), |rule| rule.align)
}

const GLOBAL: u32 = 1;
const SHARED: u32 = 2;
const PRIVATE: u32 = 4;
const REGION: u32 = 8;
const CONSTANT: u32 = 16;

const fn space(number: u32, name: &'static str, reaches: u32) -> AddressSpace {
    AddressSpace { number, name, reaches, constant: false }
}

const fn constant(number: u32, name: &'static str, reaches: u32) -> AddressSpace {
    AddressSpace { constant: true, ..space(number, name, reaches) }
}

const AMDGPU_SPACES: [AddressSpace; 10] = [
    space(0, "flat", GLOBAL | SHARED | PRIVATE),
    space(1, "global", GLOBAL),
    space(2, "region", REGION),
    space(3, "local", SHARED),
    constant(4, "constant", GLOBAL),
    space(5, "private", PRIVATE),
    constant(6, "32-bit constant", GLOBAL),
    space(7, "buffer", GLOBAL),
    space(8, "buffer resource", GLOBAL),
    space(9, "strided buffer", GLOBAL),
];

const NVPTX_SPACES: [AddressSpace; 6] = [
    space(1, "global", GLOBAL),
    space(3, "shared", SHARED),
    constant(4, "constant", CONSTANT),
    space(5, "local", PRIVATE),
    space(7, "cluster shared", SHARED),
    constant(101, "parameter", GLOBAL),
];
