"""Lay the card that leaves the smallest gap; lay extra cards only if they cost next to nothing."""


class Plain:
    def choose(self, state):
        view = state.view(state.player)
        labels = view["choices"]
        piles = {z["key"]: z["pieces"] for z in view["zones"] if z["name"] == "pile"}
        gaps = []
        for index, label in enumerate(labels):
            if label.startswith("Lay"):
                _, card, _, key = label.split()
                rising = key.startswith("rise")
                level = int(piles[key][-1]["name"]) if piles[key] else (1 if rising else 60)
                gaps.append((int(card) - level if rising else level - int(card), index))
        if "End turn" in labels and (not gaps or min(gaps)[0] > 2):
            return labels.index("End turn")
        return min(gaps)[1]
