"""The pictures that notebooks can make."""

from dicemath._exhibits.charts import bars, heatmap, lines, shares
from dicemath._exhibits.faces import describe, faces, rolls

__all__ = ["bars", "describe", "faces", "heatmap", "lines", "rolls", "shares"]
