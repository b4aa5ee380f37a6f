//! Gives each step a row and a column.
//!
//! A step sits one row below its lowest input, and carries on the column of its first input from
//! the same lane. So a pipeline is a straight line. The driver numbers its steps depth first, which
//! makes the order in which columns open the order in which hardly any wires cross. A step that
//! gathers several lanes stands centred below them.

use super::fold::Group;

/// Where a step is. It stands midway between two columns, which are usually the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub row: usize,
    pub left: usize,
    pub right: usize,
}

/// A vertical run of steps.
#[derive(Debug)]
pub struct Column {
    /// The step that opened it, whose owner is the column's.
    pub first: usize,
    /// Its lowest step from that owner.
    pub last: usize,
    /// The rows in which something stands, from the top.
    pub taken: Vec<usize>,
    /// Whether a gathering step stands below it.
    is_closed: bool,
}

pub struct Grid {
    pub cells: Vec<Cell>,
    pub columns: Vec<Column>,
}

pub fn grid(groups: &[Group]) -> Grid {
    let mut rows: Vec<usize> = Vec::with_capacity(groups.len());
    // The lowest row that a step's wires run down to.
    let mut reach: Vec<usize> = Vec::with_capacity(groups.len());
    for group in groups {
        let row = group.inputs.iter().map(|&input| rows[input] + 1).max().unwrap_or(0);
        group.inputs.iter().for_each(|&input| reach[input] = reach[input].max(row));
        rows.push(row);
        reach.push(row);
    }
    let mut grid = Grid { cells: Vec::new(), columns: Vec::new() };
    // The lowest step in each column, gathering ones included.
    let mut ends: Vec<usize> = Vec::new();
    for (id, group) in groups.iter().enumerate() {
        let row = rows[id];
        let found = match group.owner {
            Some(_) => grid.continued(groups, id).map(|column| (column, column)),
            None => grid.spanned(group).filter(|&(left, right)| {
                ends[left..=right].iter().all(|&end| rows[end] < row && reach[end] <= row)
            }),
        };
        let (left, right) = found.unwrap_or_else(|| {
            ends.push(id);
            grid.columns.push(Column { first: id, last: id, taken: Vec::new(), is_closed: false });
            (ends.len() - 1, ends.len() - 1)
        });
        ends[left..=right].fill(id);
        for column in &mut grid.columns[left..=right] {
            column.taken.push(row);
            match group.owner {
                Some(_) => column.last = id,
                None => column.is_closed = true,
            }
        }
        grid.cells.push(Cell { row, left, right });
    }
    grid
}

impl Grid {
    /// The column that ends with one of a step's inputs from its own lane.
    fn continued(&self, groups: &[Group], id: usize) -> Option<usize> {
        groups[id].inputs.iter().find_map(|&input| {
            let column = &self.columns[self.cells[input].left];
            let is_open = column.last == input && !column.is_closed;
            (is_open && groups[input].owner == groups[id].owner).then_some(self.cells[input].left)
        })
    }

    /// The columns from a step's leftmost input to its rightmost.
    fn spanned(&self, group: &Group) -> Option<(usize, usize)> {
        let cells = || group.inputs.iter().map(|&input| self.cells[input]);
        Some((cells().map(|cell| cell.left).min()?, cells().map(|cell| cell.right).max()?))
    }

    /// Whether a wire can run straight down from a cell to just above `row`.
    pub fn is_clear_below(&self, cell: Cell, row: usize) -> bool {
        self.columns[cell.left..=cell.right].iter().all(|column| {
            let next = column.taken.partition_point(|&taken| taken <= cell.row);
            column.taken.get(next).is_none_or(|&taken| taken >= row)
        })
    }
}
