//! Telling restaurants from the shops and hotels that guides also list under Eat.

use travel::{Listing, ListingKind};

const SHOPS: &str = "supermarket|supermarkets|supermercado|supermarché|supermarkt|hypermarket|minimarket|mart|\
    grocery|groceries|grocer|convenience|lidl|aldi|carrefour|tesco|spar|7 eleven|\
    スーパーマーケット|食料品店|コンビニ";
const LODGINGS: &str = "hotel|hôtel|hostel|motel|guesthouse|guest house|ホテル|ホステル";
const EATERIES: &str = "restaurant|restaurante|ristorante|cafe|café|bistro|brasserie|grill|kitchen|teahouse|\
    food court|レストラン|食堂|カフェ";
/// After one of these, the words tell where a place is and not what it is.
const PREPOSITIONS: &str = "at|in|inside|near|next|opposite|behind|beside|above|by|of|from|on|with";

/// `listings` are the town's, among which a hotel may stand under Sleep too.
pub(crate) fn is_restaurant(listing: &Listing, listings: &[Listing]) -> bool {
    let opening = listing.description.split(['.', ';', '。']).next().unwrap_or_default();
    let (name, opening) = (subject(&listing.name), subject(opening));
    let is_slept_in = listings.iter().any(|it| it.kind == ListingKind::Sleep && it.name == listing.name);
    let is_other = |text: &str| (has(text, SHOPS) || has(text, LODGINGS)) && !has(text, EATERIES);
    listing.kind == ListingKind::Eat
        && (has(&name, EATERIES) || !(is_slept_in || is_other(&name) || is_other(&opening)))
}

/// The words before the first preposition, in lower case and between spaces.
fn subject(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.take_while(|word| PREPOSITIONS.split('|').all(|it| it != *word)).collect();
    format!(" {} ", words.join(" "))
}

fn has(subject: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| match phrase.starts_with(|it: char| it.is_ascii()) {
        true => subject.contains(&format!(" {phrase} ")),
        false => subject.contains(phrase),
    })
}
