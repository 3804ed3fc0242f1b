//! Tab-separated tables, sorted by their first column and searched where they lie in the binary.

#[derive(Clone, Copy)]
pub(crate) struct Table(pub(crate) &'static str);

impl Table {
    pub(crate) fn rows<const COLUMNS: usize>(self) -> impl Iterator<Item = [&'static str; COLUMNS]> {
        self.0.lines().map(columns)
    }

    /// The rows whose first column is `key`, in the table's order.
    pub(crate) fn find<const COLUMNS: usize>(
        self,
        key: &str,
    ) -> impl Iterator<Item = [&'static str; COLUMNS]> {
        self.starting_at(key).rows().take_while(move |row| row[0] == key)
    }

    pub(crate) fn has_key_starting_with(self, prefix: &str) -> bool {
        self.starting_at(prefix).0.starts_with(prefix)
    }

    fn starting_at(self, key: &str) -> Table {
        let bytes = self.0.as_bytes();
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = bytes[..middle].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
            let row = self.0[start..].split_inclusive('\n').next().unwrap_or_default();
            if row.split(['\t', '\n']).next() < Some(key) {
                low = start + row.len();
            } else {
                high = start;
            }
        }
        Table(&self.0[low..])
    }
}

/// The items of a `|`-separated cell.
pub(crate) fn list(cell: &'static str) -> impl Iterator<Item = &'static str> {
    cell.split('|').filter(|item| !item.is_empty())
}

fn columns<const COLUMNS: usize>(row: &'static str) -> [&'static str; COLUMNS] {
    let mut cells = row.split('\t');
    std::array::from_fn(|_| cells.next().unwrap_or_default())
}
