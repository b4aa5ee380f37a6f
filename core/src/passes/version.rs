//! One version of a function, reduced to what can identify its parts in another.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::hash;
use super::numbers::skeleton;
use crate::formats::{self, Module, Token, TokenKind};
use crate::ir::{Block, Code, Definition, Function, Notes, Op, Value};
use crate::text::Span;

/// A function's blocks and operations, at any depth, in the order in which they are written.
#[derive(Default)]
pub struct Version {
    pub(super) parts: Vec<Part>,
    /// A hash of its signature and attributes.
    pub(super) header: u64,
}

/// A block or an operation. All that is text is held as a hash.
#[derive(Default)]
pub(super) struct Part {
    pub span: Span,
    /// An operation's name in its format. A block has none.
    pub opcode: Option<u64>,
    /// Its label or its result's name, unless that is merely the next free number.
    pub name: Option<u64>,
    /// Its place in the source.
    pub position: Option<u64>,
    /// Its words, without local names and without details such as alignment.
    pub shape: u64,
    /// Those details.
    pub details: u64,
    /// The values that it takes and the blocks that it leads to.
    pub inputs: SmallVec<[Input; 2]>,
    /// The block of an operation, or the operation that holds a block.
    pub parent: Option<usize>,
    /// Whether it is the first block of its region, or the last operation of its block.
    pub is_edge: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Input {
    /// A part, and which of its results or arguments.
    Local(usize, usize),
    /// A constant or a global.
    Outside(u64),
}

#[derive(Clone, Copy)]
enum Entity {
    Block(Block),
    Op(Op),
}

impl Version {
    /// How many blocks and operations it has.
    pub fn size(&self) -> usize {
        self.parts.len()
    }

    /// The function of this name in a module's text.
    pub fn of_text(text: &str, name: &str) -> Option<Self> {
        let module = formats::open(text.as_bytes().to_vec()).ok()?;
        Self::of(&*module, module.symbols().iter().position(|symbol| symbol.name == name)?)
    }

    /// The function at `index` of a module.
    pub fn of(module: &dyn Module, index: usize) -> Option<Self> {
        let function = module.function(index)?;
        Some(Self::of_read(module, index, &function, &module.notes(&function)))
    }

    /// The same, where the function has been read already.
    pub fn of_read(module: &dyn Module, index: usize, function: &Function, notes: &Notes) -> Self {
        let entities = walk(function);
        let mut reader = Reader {
            module,
            code: &function.code,
            notes,
            blocks: SecondaryMap::new(),
            ops: SecondaryMap::new(),
        };
        for (index, &entity) in entities.iter().enumerate() {
            match entity {
                Entity::Block(block) => reader.blocks[block] = Some(index),
                Entity::Op(op) => reader.ops[op] = Some(index),
            }
        }
        let part = |&entity: &Entity| match entity {
            Entity::Block(block) => reader.block(block),
            Entity::Op(op) => reader.op(op),
        };
        let text = definition(module, index);
        let header = text.lines().take(1 + usize::from(text.starts_with(ATTRIBUTES)));
        let header = header.fold(0, |sum, line| hash((sum, skeleton(line))));
        Self { parts: entities.iter().map(part).collect(), header }
    }
}

/// How the line before a function starts, in which LLVM spells out its attributes.
const ATTRIBUTES: &str = "; Function Attrs:";

/// The text of the function at `index`, with any such line.
pub fn definition(module: &dyn Module, index: usize) -> &str {
    let (text, span) = (module.text(), module.symbols()[index].span);
    let line_start = |end: usize| text[..end].rfind('\n').map_or(0, |at| at + 1);
    let start = line_start(span.start as usize);
    let earlier = line_start(start.saturating_sub(1));
    &text[if text[earlier..].starts_with(ATTRIBUTES) { earlier } else { start }..span.end as usize]
}

fn walk(function: &Function) -> Vec<Entity> {
    let ir = &function.code.ir;
    let mut entities = Vec::new();
    let mut pending: Vec<_> = ir.blocks(function.body).rev().map(Entity::Block).collect();
    while let Some(entity) = pending.pop() {
        entities.push(entity);
        match entity {
            Entity::Block(block) => pending.extend(ir.ops(block).rev().map(Entity::Op)),
            Entity::Op(op) => {
                let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
                pending.extend(blocks.rev().map(Entity::Block));
            }
        }
    }
    entities
}

struct Reader<'a> {
    module: &'a dyn Module,
    code: &'a Code,
    notes: &'a Notes,
    /// The place of each among the parts.
    blocks: SecondaryMap<Block, Option<usize>>,
    ops: SecondaryMap<Op, Option<usize>>,
}

impl Reader<'_> {
    fn block(&self, block: Block) -> Part {
        let ir = &self.code.ir;
        let region = ir.region_of(block);
        Part {
            span: ir.block_span(block),
            name: self.lasting(self.code.block_name(block)),
            parent: region.and_then(|region| self.ops[ir.owner(region)]),
            is_edge: region.and_then(|region| ir.entry(region)) == Some(block),
            ..Part::default()
        }
    }

    fn op(&self, op: Op) -> Part {
        let ir = &self.code.ir;
        let (span, opcode) = (ir.op_span(op), hash(ir.op_name(op)));
        let end = ir.regions(op).first().map_or(span.end, |&it| ir.region_span(it).start);
        let mut words = [opcode, 0];
        for token in self.module.tokens(Span { start: span.start, end: end.max(span.start) }) {
            if let Some(word) = self.word(token) {
                let sum = &mut words[usize::from(token.detail)];
                *sum = hash((*sum, word));
            }
        }
        let passed = ir.edges(op).iter().flat_map(|&edge| ir.edge_arguments(edge));
        let mut inputs: SmallVec<_> =
            ir.operands(op).chain(passed).map(|it| self.input(it)).collect();
        let targets = ir.edges(op).iter().filter_map(|&edge| self.blocks[ir.target(edge)]);
        inputs.extend(targets.map(|block| Input::Local(block, usize::MAX)));
        let positions = self.notes.positions.get(&op);
        Part {
            span,
            opcode: Some(opcode),
            name: ir.result(op).and_then(|value| self.lasting(self.code.value_name(value))),
            position: positions
                .map(|all| all.iter().fold(0, |sum, at| hash((sum, at.line, at.column)))),
            shape: words[0],
            details: words[1],
            inputs,
            parent: ir.block_of(op).and_then(|block| self.blocks[block]),
            is_edge: ir.next_op(op).is_none(),
        }
    }

    /// What a token adds to its operation's meaning, apart from its inputs.
    fn word(&self, token: Token) -> Option<u64> {
        let text = token.span.of(&self.code.text);
        match token.kind {
            TokenKind::Value | TokenKind::Label => None,
            TokenKind::Punctuation if token.detail => None,
            TokenKind::Metadata => {
                let word = text.trim_end_matches(|it: char| it.is_ascii_digit());
                (word.len() > 1 && word != "!dbg").then(|| hash(word))
            }
            _ => Some(hash(text)),
        }
    }

    fn input(&self, value: Value) -> Input {
        let ir = &self.code.ir;
        let (part, siblings) = match ir.definition(value) {
            Definition::Result(op) => (self.ops[op], ir.results(op)),
            Definition::Argument(block) => (self.blocks[block], ir.arguments(block)),
            Definition::Outside => (None, &[][..]),
        };
        match part {
            Some(part) => {
                Input::Local(part, siblings.iter().take_while(|&&it| it != value).count())
            }
            None => Input::Outside(hash(self.code.value_name(value))),
        }
    }

    /// A name, if it stays with its owner from pass to pass.
    fn lasting(&self, name: &str) -> Option<u64> {
        (self.module.conventions().is_lasting_name)(name).then(|| hash(name))
    }
}
