"""A speed trick: the stock Transformer layer's function, computed with less work.

Calling the layer still runs torch's own code on the same parameters, which is the plain form that the tests use.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.training.speedups import PooledDropout, lookup, short_softmax

WIDTH, HEADS, FEED_FORWARD, DROPOUT = 32, 4, 128, 0.1
HEAD_WIDTH = WIDTH // HEADS
SCORE_SCALE = HEAD_WIDTH**-0.5


class EncoderLayer(nn.TransformerEncoderLayer):
    """A pre-norm layer with GELU, and three faster ways to run it."""

    def __init__(self) -> None:
        super().__init__(WIDTH, HEADS, FEED_FORWARD, DROPOUT, "gelu", batch_first=True, norm_first=True)
        self.drop = PooledDropout(DROPOUT)

    def every_token(self, x: Tensor) -> Tensor:
        """``layer(x)``, for x shaped (rows, tokens, width)."""
        projected = self._project(x).unflatten(2, (3, HEADS, HEAD_WIDTH))
        query, key, value = projected.permute(2, 0, 3, 1, 4)  # (rows, heads, tokens, head width) each
        return self._after_attention(x, self._attend(query * SCORE_SCALE, key, value))

    def from_table(self, table: Tensor, ids: Tensor) -> Tensor:
        """``layer(table[ids])``. Projections depend on the token alone, so the short table is projected instead."""
        queries, keys, values = self._project(table).chunk(3, dim=1)  # (entries, width) each
        heads = torch.arange(HEADS, device=ids.device)[:, None]
        head_rows = ids[:, None] * HEADS + heads  # (rows, heads, tokens), into a table with a row for each head

        def by_head(projection: Tensor) -> Tensor:
            return lookup(projection.reshape(-1, HEAD_WIDTH), head_rows)  # (rows, heads, tokens, head width)

        attended = self._attend(by_head(queries * SCORE_SCALE), by_head(keys), by_head(values))
        return self._after_attention(lookup(table.to(attended.dtype), ids), attended)

    def first_token(self, x: Tensor) -> Tensor:
        """``layer(x)[:, 0]``. With a single query, the tokens' keys and values need never be formed."""
        query_weight, key_weight, value_weight = self.self_attn.in_proj_weight.view(3, HEADS, HEAD_WIDTH, WIDTH)
        query_bias, _, value_bias = self.self_attn.in_proj_bias.view(3, HEADS, HEAD_WIDTH)
        normed = self.norm1(x)  # (rows, tokens, width)
        query = functional.linear(self.norm1(x[:, 0]), query_weight.flatten(0, 1), query_bias.flatten())

        # query . (key_weight @ token) is (query @ key_weight) . token, and the key's bias cancels in the softmax.
        probe = (query @ torch.block_diag(*key_weight * SCORE_SCALE)).view(-1, HEADS, WIDTH)
        attention = self.drop(short_softmax(probe @ normed.mT))  # (rows, heads, tokens)

        # In the same way, the tokens are mixed first and projected to values afterward.
        mixed = (attention @ normed).flatten(1)  # (rows, heads * width)
        bias = (attention.sum(-1, keepdim=True) * value_bias).flatten(1)  # After dropout, the sum is not 1.
        attended = mixed @ torch.block_diag(*value_weight).T + bias  # (rows, width)
        return self._after_attention(x[:, 0], attended)

    def _project(self, x: Tensor) -> Tensor:
        """Queries, keys and values side by side: (..., width) gives (..., 3 * width)."""
        return functional.linear(self.norm1(x), self.self_attn.in_proj_weight, self.self_attn.in_proj_bias)

    def _attend(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        """Three tensors (rows, heads, tokens, head width) give (rows, tokens, width). The query is already scaled."""
        attention = self.drop(short_softmax(query @ key.mT))  # (rows, heads, tokens, tokens)
        return (attention @ value).transpose(1, 2).flatten(2)

    def _after_attention(self, x: Tensor, attended: Tensor) -> Tensor:
        x = x + self.drop(self.self_attn.out_proj(attended))
        hidden = self.drop(functional.gelu(self.linear1(self.norm2(x))))
        return x + self.drop(self.linear2(hidden))
