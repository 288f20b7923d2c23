"""Take a card when the chips on it nearly cover its cost; be less fussy when short of chips."""


class Plain:
    def choose(self, state):
        me = state.player
        view = state.view(me)
        labels = view["choices"]
        if "Refuse" not in labels:
            return labels.index("Take")
        zones = {(z["name"], z["seat"]): z["pieces"] for z in view["zones"]}
        tracks = {(t["name"], t["seat"]): t["value"] for t in view["tracks"]}
        card = int(zones["doorstep", None][0]["name"])
        mine = {int(p["name"]) for p in zones["taken", me]}
        cost = burden(mine | {card}) - burden(mine)
        chip_worth = 3 if tracks["chips", me] <= 3 else 2
        return labels.index("Take" if cost <= chip_worth * tracks["pot", None] else "Refuse")


def burden(cards):
    return sum(c for c in cards if c - 1 not in cards)
