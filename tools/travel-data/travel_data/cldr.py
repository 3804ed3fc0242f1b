"""The list of countries and territories, with their CLDR names."""

from babel import Locale

EN = Locale("en")
JA = Locale("ja")

NOT_TERRITORIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
COUNTRIES = sorted(
    code for code in map(str, EN.territories) if code.isalpha() and code not in NOT_TERRITORIES
)
