//! Minimum spanning forests of sparse graphs, by Borůvka's method, which needs no sorting.

use super::space::{Cost, Node};

/// An edge between two components. The key holds its cost's order, then its index.
#[derive(Clone, Copy, Default)]
pub struct Bridge {
    pub a: Node,
    pub b: Node,
    key: u64,
}

impl Bridge {
    /// Costs are compared to seven digits, which is ample for ranking candidates.
    #[inline]
    pub fn new(a: Node, b: Node, cost: Cost, index: usize) -> Self {
        let bits = (cost as f32).to_bits();
        let ordered = bits ^ (((bits as i32) >> 31) as u32 | 1 << 31);
        Self { a, b, key: u64::from(ordered) << 32 | index as u64 }
    }

    pub fn index(&self) -> usize {
        self.key as u32 as usize
    }
}

/// Calls `keep` with the index of each edge in the forest, and uses up `bridges`.
pub fn span(nodes: usize, bridges: &mut Vec<Bridge>, mut keep: impl FnMut(usize)) {
    let mut components = nodes;
    let (mut cheapest, mut leader, mut label) = (Vec::new(), Vec::new(), Vec::new());
    while !bridges.is_empty() {
        cheapest.clear();
        cheapest.resize(components, u64::MAX);
        // Positions keep the order of indices, so they break ties the same way.
        for (position, bridge) in bridges.iter().enumerate() {
            let key = bridge.key >> 32 << 32 | position as u64;
            for end in [bridge.a, bridge.b] {
                cheapest[end as usize] = cheapest[end as usize].min(key);
            }
        }
        leader.clear();
        label.clear();
        let mut roots = 0;
        for (component, &key) in (0..).zip(&cheapest) {
            let mut follows = component;
            if let Some(bridge) = bridges.get(key as u32 as usize) {
                let other = bridge.a ^ bridge.b ^ component;
                if cheapest[other as usize] != key || other < component {
                    follows = other;
                    keep(bridge.index());
                }
            }
            leader.push(follows);
            label.push(roots);
            roots += Node::from(follows == component);
        }
        for component in 0..components {
            let mut root = leader[leader[component] as usize];
            while leader[root as usize] != root {
                root = leader[root as usize];
            }
            leader[component] = root;
            label[component] = label[root as usize];
        }
        components = roots as usize;
        let mut kept = 0;
        for position in 0..bridges.len() {
            let Bridge { a, b, key } = bridges[position];
            let (a, b) = (label[a as usize], label[b as usize]);
            bridges[kept] = Bridge { a, b, key };
            kept += usize::from(a != b);
        }
        bridges.truncate(kept);
    }
}
