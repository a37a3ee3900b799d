//! A table with one edge in each row.

use std::collections::HashMap;

use lasius_colony::{Result, invalid};
use lasius_table::{Role, Table, name_key, plain_number};

use super::shape::is_numeric;
use crate::tours::problem::cost_fault;

const FROM: &[&str] = &[
    "from",
    "source",
    "origin",
    "start",
    "src",
    "u",
    "node1",
    "city1",
    "起点",
    "起點",
    "出发地",
    "出发",
    "始发",
    "起始",
];
const TO: &[&str] = &[
    "to",
    "target",
    "destination",
    "end",
    "dest",
    "dst",
    "v",
    "node2",
    "city2",
    "终点",
    "終點",
    "目的地",
    "到达",
    "终止",
];
const COST: &[&str] = &[
    "cost", "distance", "weight", "length", "dist", "km", "time", "minutes", "w", "d", "距离",
    "距離", "里程", "成本", "费用", "权重", "权值", "长度", "时间",
];

pub struct Network {
    /// In order of first appearance.
    pub names: Vec<String>,
    pub edges: Vec<(usize, usize, f64)>,
}

/// The columns of an edge's two ends and its cost, given what the user flagged.
pub fn roles(given: [&Option<String>; 3]) -> [Role<'_>; 3] {
    let known = [("from-column", FROM), ("to-column", TO), ("cost-column", COST)];
    [0, 1, 2].map(|index| Role {
        flag: known[index].0,
        given: given[index].as_deref(),
        headers: known[index].1,
    })
}

pub fn read(table: &Table, roles: [Role; 3]) -> Result<Network> {
    table.check_row_widths()?;
    let ends = match [table.find_column(roles[0])?, table.find_column(roles[1])?] {
        [Some(from), Some(to)] => [from, to],
        [None, None] if table.width() == 3 => [0, 1],
        _ => {
            return Err(invalid!(
                "{}: name the ends among its {} with --from-column and --to-column",
                table.origin,
                table.describe_columns()
            ));
        }
    };
    let others: Vec<usize> = (0..table.width())
        .filter(|column| !ends.contains(column) && is_numeric(table, *column))
        .collect();
    let cost_column =
        match (table.find_column(roles[2])?.filter(|column| !ends.contains(column)), &others[..]) {
            (Some(column), _) | (None, &[column]) => column,
            _ => {
                return Err(invalid!(
                    "{}: name the cost among its {} with --cost-column",
                    table.origin,
                    table.describe_columns()
                ));
            }
        };
    let spelling = table.spelling(&[cost_column]);
    let mut network = Network { names: Vec::new(), edges: Vec::with_capacity(table.rows()) };
    let numbered = ends.iter().all(|&column| is_numeric(table, column));
    let mut positions = HashMap::<&str, usize>::new();
    let mut numbers = HashMap::<u64, usize>::new();
    for row in 0..table.rows() {
        let [from, to] = ends.map(|column| {
            let name = table.cell(row, column);
            let is_gap = || {
                name.starts_with('#') || ["nan", "na", "null"].contains(&name_key(name).as_str())
            };
            if name.is_empty() || numbered && !positions.contains_key(name) && is_gap() {
                return Err(table.fault(row, column, "the value is missing"));
            }
            let mut add = || {
                network.names.push(name.into());
                network.names.len() - 1
            };
            // A spreadsheet may save node 3 as 3.0. Long ids would not survive as numbers.
            Ok(*positions.entry(name).or_insert_with(|| {
                match plain_number(name).filter(|number| {
                    number.fract() == 0.0 && number.abs() < 1e15 && !name.starts_with('0')
                        || *number == 0.0
                }) {
                    Some(number) => *numbers.entry(number.to_bits()).or_insert_with(add),
                    None => add(),
                }
            }))
        });
        let cost = spelling.number(row, cost_column)?;
        cost_fault(cost).map_or(Ok(()), |fault| Err(table.fault(row, cost_column, fault)))?;
        network.edges.push((from?, to?, cost));
    }
    Ok(network)
}
