"""Looking back at a battle with the engine: the chances, the turns that mattered, and luck against play.

`judging` judges a game, and `report` words the result. `reviewer` has both done in another process, so it alone does
not load the engine.
"""
