use burn::tensor::{Element, TensorData};

/// Rows of different lengths, laid end to end.
#[derive(Clone, Debug)]
pub(crate) struct Ragged<T> {
    cells: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { cells: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Ragged<T> {
    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.cells.extend(row);
        self.ends.push(self.cells.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.cells[std::mem::replace(start, end)..end]))
    }

    /// The length of the longest row, and at least 1.
    pub(crate) fn widest(&self) -> usize {
        self.rows().map(<[T]>::len).max().unwrap_or(0).max(1)
    }

    pub(crate) fn append(&mut self, other: &Self)
    where
        T: Clone,
    {
        self.ends.extend(other.ends.iter().map(|end| self.cells.len() + end));
        self.cells.extend_from_slice(&other.cells);
    }

    /// A matrix of a number from each cell, with the rows padded to the length of the longest.
    pub(crate) fn padded<E: Element>(&self, number: impl Fn(&T) -> E, padding: E) -> TensorData {
        let widest = self.widest();
        let mut matrix = vec![padding; self.len() * widest];
        for (padded, row) in matrix.chunks_mut(widest).zip(self.rows()) {
            padded.iter_mut().zip(row).for_each(|(place, cell)| *place = number(cell));
        }
        TensorData::new(matrix, [self.len(), widest])
    }
}
