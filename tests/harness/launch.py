"""A casino's player's token, as the launcher makes it."""

from croupier.auth.launch_tokens import Visit, launch_key, sign_launch

SECRET = "a secret that acme shares with the studio"


def launch_token(player, currency="EUR", *, casino="acme", secret=SECRET, lifetime_s=3600, **visit):
    """`visit` may have session, nickname, locale, return_url and deposit_url."""
    visit = Visit(currency, **{"session": "session-1"} | visit)
    return sign_launch(launch_key(casino, secret), casino, player, visit, lifetime_s)
