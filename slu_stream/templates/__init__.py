"""The parser, grammar tree and sampler shared by domain templates, Home Assistant and value patterns.

Only `parser` imports hassil. Import it lazily, so that code without templates or typed slots never loads it.
"""
