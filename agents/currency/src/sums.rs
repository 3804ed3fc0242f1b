//! Sums in a sentence, once the currency has been introduced by its full name.

use travel::{Currency, Lang, format_number};

const MAN: f64 = 10_000.0;

/// Writes sums of one currency in an answer that also has another.
pub(crate) struct Sums<'a> {
    currency: &'a Currency,
    lang: Lang,
    /// `スム` for `ウズベキスタン・スム`.
    unit: Option<&'static str>,
}

impl<'a> Sums<'a> {
    pub(crate) fn new(currency: &'a Currency, other: &Currency, lang: Lang) -> Self {
        let unit = currency.name.ja.and_then(|name| name.rsplit_once([' ', '・'])).map(|(_, unit)| unit);
        // A bare ドル is taken for the American one, and both currencies may be pesos.
        let is_clear = |unit: &&str| *unit != "ドル" && !other.name.get(lang).ends_with(unit);
        Self { currency, lang, unit: unit.filter(|unit| lang == Lang::Ja && is_clear(unit)) }
    }

    pub(crate) fn exact(&self, sum: f64) -> String {
        self.shortened(self.currency.format(sum, self.lang))
    }

    pub(crate) fn rounded(&self, sum: f64) -> String {
        self.shortened(self.currency.format_rounded(sum, self.lang))
    }

    /// `143万〜241万スム` or `925–1,600 EUR`.
    pub(crate) fn range(&self, range: [f64; 2]) -> String {
        let [low, high] = range.map(|sum| self.exact(sum));
        let ((low, _), (high, unit)) = (figure_and_unit(&low), figure_and_unit(&high));
        if self.lang == Lang::Ja
            && range.iter().all(|&sum| sum % MAN == 0.0 && (MAN..MAN * MAN).contains(&sum))
        {
            let [low, high] = range.map(|sum| format_number(sum / MAN, 4));
            return format!("{low}万〜{high}万{unit}");
        }
        format!("{low}{}{high}{unit}", self.lang.pick("〜", "–"))
    }

    fn shortened(&self, sum: String) -> String {
        self.unit.map(|unit| format!("{}{unit}", figure_and_unit(&sum).0)).unwrap_or(sum)
    }
}

fn figure_and_unit(sum: &str) -> (&str, &str) {
    sum.split_at(sum.find(|it: char| !it.is_ascii_digit() && !",.".contains(it)).unwrap_or(sum.len()))
}
