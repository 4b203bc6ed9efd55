"""ChainMath: questions in five languages, whose answers depend on earlier ones.

`generator` writes a prompt and its key. `solving` answers a prompt, through `grammar` and
`builder`. `scoring` marks a model's `answers` against a `key`.
"""
