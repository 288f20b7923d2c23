"""Collect valuable goods, and sell sets of three, precious pairs, or the best set when pressed."""

TOKENS = {
    "rope": [4, 3, 2, 1, 1, 1, 1, 1, 1],
    "tea": [5, 3, 3, 2, 2, 1, 1],
    "dye": [5, 3, 3, 2, 2, 1, 1],
    "glass": [5, 5, 4, 4, 3],
    "amber": [6, 6, 5, 4, 4],
    "pearl": [7, 7, 5, 5, 4],
}
BONUS = [0, 0, 0, 2, 5, 9, 9, 9]


class Plain:
    def choose(self, state):
        me = state.player
        view = state.view(me)
        zones = {(z["name"], z["seat"]): z for z in view["zones"]}
        hand = [p["name"] for p in zones["hand", me]["pieces"]]
        left = {t["key"]: TOKENS[t["key"]][t["value"] :] for t in view["tracks"] if t["name"] == "tokens_gone"}
        takes, sales = [], []
        for index, label in enumerate(view["choices"]):
            verb, good, *rest = label.split()
            if verb == "Take":
                held = hand.count(good)
                takes.append((sum(left[good][held : held + 1]) + held, index))
            else:
                n = int(rest[-1])
                sales.append((sum(left[good][:n]) + BONUS[n], n, index))
        if sales:
            coins, n, index = max(sales)
            ending = zones["stock", None]["size"] <= 2
            if not takes or n >= 3 or coins >= 10 or (ending and coins > 0):
                return index
        return max(takes)[1]
