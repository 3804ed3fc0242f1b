//! Putting each step after all that it needs.

use super::Workflow;

impl Workflow {
    /// Keeps the file's order as far as it can. The error is a cycle, as positions in the file.
    pub(super) fn sort(&mut self) -> Result<(), Vec<usize>> {
        let needs: Vec<_> = (0..self.steps.len()).map(|index| self.direct_needs(index)).collect();
        let (mut order, mut is_placed) = (Vec::new(), vec![false; needs.len()]);
        while let Some(first) = is_placed.iter().position(|placed| !placed) {
            // Follows what is lacking until it comes to a step that lacks nothing, or back on itself.
            let (mut path, mut index) = (Vec::new(), first);
            while let Some(&lacking) = needs[index].iter().find(|&&need| !is_placed[need]) {
                path.push(index);
                if let Some(start) = path.iter().position(|&visited| visited == lacking) {
                    return Err(path.split_off(start));
                }
                index = lacking;
            }
            is_placed[index] = true;
            order.push(index);
        }
        if !order.is_sorted() {
            // "Every step before this one" would mean others in the new order.
            let spelled_out = |index: usize| {
                let mut step = self.steps[index].clone();
                step.needs = Some(needs[index].iter().map(|&need| self.steps[need].id.clone()).collect());
                step
            };
            self.steps = order.into_iter().map(spelled_out).collect();
        }
        Ok(())
    }
}
