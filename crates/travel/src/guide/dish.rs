//! Dishes, and whom they suit.

use serde::Deserialize;

use super::Text;
use crate::Diet;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dish {
    pub name: Text,
    /// The name as a local menu writes it.
    pub local: String,
    /// What it usually holds, stock and cooking fat included.
    pub contains: Vec<Ingredient>,
    /// The destination whose speciality it is, by English name. Without one it is found nationwide.
    pub from: Option<String>,
    pub about: Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ingredient {
    Pork,
    Beef,
    /// Any other meat, poultry included.
    Meat,
    Fish,
    /// Crustaceans and molluscs.
    Shellfish,
    Dairy,
    Egg,
    Gluten,
    /// Peanuts too.
    Nuts,
    Alcohol,
    Chilli,
}

impl Dish {
    /// Whether its usual ingredients allow it. That cannot tell how an animal was slaughtered.
    pub fn suits(&self, diet: Diet) -> bool {
        use Ingredient::*;
        let has = |any: &[Ingredient]| any.iter().any(|ingredient| self.contains.contains(ingredient));
        !match diet {
            Diet::Vegetarian => has(&[Pork, Beef, Meat, Fish, Shellfish]),
            Diet::Vegan => has(&[Pork, Beef, Meat, Fish, Shellfish, Dairy, Egg]),
            Diet::Pescatarian => has(&[Pork, Beef, Meat]),
            Diet::Halal => has(&[Pork, Alcohol]),
            Diet::Kosher => has(&[Pork, Shellfish]) || (has(&[Beef, Meat]) && has(&[Dairy])),
            Diet::GlutenFree => has(&[Gluten]),
            Diet::NoPork => has(&[Pork]),
            Diet::NoBeef => has(&[Beef]),
            Diet::NoSeafood => has(&[Fish, Shellfish]),
            Diet::NoDairy => has(&[Dairy]),
            Diet::NoEggs => has(&[Egg]),
            Diet::NoNuts => has(&[Nuts]),
            Diet::NoAlcohol => has(&[Alcohol]),
            Diet::NoSpice => has(&[Chilli]),
        }
    }
}
