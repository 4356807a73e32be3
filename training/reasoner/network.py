"""The network: MiniLM reads a window, and a decoder points at items one by one, then names a shape."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from tieout.tools.reasoner.shapes import SCALE_NAMES, SLOTS, Shape, steps_of
from tieout.tools.reasoner.window import MAX_COLUMN, Part

BASE_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
WIDTH = 192
HEADS = 6
DROPOUT = 0.1
IMPOSSIBLE = -1e4


def _mlp(inputs: int, outputs: int, hidden: int = 2 * WIDTH) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(hidden, outputs)
    )


def _attention(query: Tensor, key: Tensor, bias: Tensor) -> Tensor:
    return (query @ key.transpose(-1, -2) * query.shape[-1] ** -0.5 + bias).softmax(-1)


def _split_heads(values: Tensor, heads: int, width: int) -> Tensor:
    return values.reshape(values.shape[0], -1, heads, width // heads).transpose(1, 2)


class Reader(nn.Module):
    """MiniLM, with each token's tags and each item's features added to its input."""

    def __init__(self, features: int, layers: int) -> None:
        super().__init__()
        bert = AutoModel.from_pretrained(BASE_MODEL, num_hidden_layers=layers)
        self.width, self.heads = bert.config.hidden_size, bert.config.num_attention_heads
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer
        self.embeddings.word_embeddings.requires_grad_(False)
        self.tags = nn.ModuleList(nn.Embedding(size, self.width) for size in (len(Part), MAX_COLUMN + 1, 8))
        self.features = nn.Linear(features, self.width)
        for added in (*self.tags.parameters(), *self.features.parameters()):
            nn.init.zeros_(added)

    def forward(self, tokens: Tensor, features_by_token: Tensor) -> Tensor:
        ids, parts, columns, matches = tokens.unbind(-1)
        on_page = (parts > int(Part.EARLIER)).long()
        states = self.embeddings.LayerNorm(
            self.embeddings.word_embeddings(ids)
            + self.embeddings.position_embeddings(torch.arange(ids.shape[1]))
            + self.embeddings.token_type_embeddings(on_page)
        )
        added = sum(
            table(tags)
            for table, tags in zip(self.tags, (parts, columns, matches + 4 * on_page), strict=True)
        )
        injected = self.features(features_by_token)
        states = functional.dropout(states + added + 0.3 * injected, DROPOUT, self.training).to(
            injected.dtype
        )
        padding = ((ids == 0) * IMPOSSIBLE).to(states.dtype)[:, None, None]
        for layer in self.layers:
            states = self._through(layer, states, padding)
        return states

    def _through(self, layer: nn.Module, states: Tensor, padding: Tensor) -> Tensor:
        """A BERT layer without its dropout, which is slow to draw on a CPU."""
        part = layer.get_submodule
        query, key, value = (
            _split_heads(part(f"attention.self.{name}")(states), self.heads, self.width)
            for name in ("query", "key", "value")
        )
        attended = (_attention(query, key, padding) @ value).transpose(1, 2).flatten(2)
        states = part("attention.output.LayerNorm")(states + part("attention.output.dense")(attended))
        return part("output.LayerNorm")(states + part("output.dense")(part("intermediate")(states)))


class RelationLayer(nn.Module):
    """Attention among items, steered by how they stand to each other."""

    def __init__(self, relations: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(2))
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.bias = nn.Linear(relations, HEADS)
        self.merge = nn.Linear(WIDTH + HEADS * relations, WIDTH)
        self.feed = _mlp(WIDTH, WIDTH)

    def forward(self, items: Tensor, relations: Tensor, padding: Tensor) -> Tensor:
        projected = self.project(self.norms[0](items)).split(WIDTH, -1)
        query, key, value = (_split_heads(each, HEADS, WIDTH) for each in projected)
        weights = _attention(
            query, key, 3 * self.bias(relations).permute(0, 3, 1, 2) + padding[:, None, None]
        )
        gathered = (
            (weights @ value).transpose(1, 2).flatten(2),
            (weights.transpose(1, 2) @ relations).flatten(2),
        )
        items = items + self.merge(torch.cat(gathered, -1))
        return items + self.feed(self.norms[1](items))


class Encoder(nn.Module):
    def __init__(self, features: int, relations: int, layers: int) -> None:
        super().__init__()
        self.reader = Reader(features, layers)
        self.from_tokens = nn.Linear(3 * self.reader.width, WIDTH)
        self.from_features = _mlp(features, WIDTH)
        self.question = nn.Linear(2 * self.reader.width, WIDTH)
        self.relating = nn.ModuleList(RelationLayer(relations) for _ in range(2))
        self.norm = nn.LayerNorm(WIDTH)
        self.summary = _mlp(2 * WIDTH, WIDTH)
        self.relevance = nn.Linear(WIDTH, 1)
        self.bounds = nn.Linear(self.reader.width, 2)

    def forward(
        self, tokens: Tensor, spans: Tensor, features: Tensor, relations: Tensor
    ) -> tuple[Tensor, ...]:
        """Vectors of the question and items, each item's odds of being used, and of a quotation's bounds."""
        places = torch.arange(tokens.shape[1])
        inside = ((places >= spans[..., :1]) & (places < spans[..., 1:])).float()
        padding = (spans[:, :, 0, 1] == 0) * IMPOSSIBLE
        firsts = ((places == spans[:, :, 0, :1]) & (spans[:, :, 0, 1:] > 0)).float()
        states = self.reader(tokens, firsts.transpose(1, 2) @ features)
        dropped = functional.dropout(states, DROPOUT, self.training)
        pooled = (inside / inside.sum(-1, keepdim=True).clamp(min=1)).flatten(1, 2) @ dropped
        asked = ((tokens[..., 1] == int(Part.QUESTION)) & (tokens[..., 0] > 0)).float()[:, None]
        question = self.question(
            torch.cat([dropped[:, 0], (asked / asked.sum(-1, keepdim=True) @ dropped)[:, 0]], -1)
        )
        items = self.from_tokens(pooled.reshape(tokens.shape[0], -1, 3 * self.reader.width))
        items = items + self.from_features(features) + 0.5 * question[:, None]
        for layer in self.relating:
            items = layer(items, relations, padding)
        items = self.norm(items)
        relevance = self.relevance(items)[..., 0] + padding
        gist = (relevance.softmax(-1)[:, None] @ items)[:, 0]
        return (
            question + self.summary(torch.cat([question, gist], -1)),
            items,
            relevance,
            self.bounds(dropped),
        )


class Decoder(nn.Module):
    traits: Tensor
    arities: Tensor

    def __init__(self, relations: int, shapes: Sequence[Shape]) -> None:
        super().__init__()
        self.roles = nn.Parameter(torch.randn(len(SLOTS), WIDTH + relations, WIDTH) * 0.04)
        self.depths = nn.Parameter(torch.randn(len(SLOTS) + 1, WIDTH) * 0.3)
        self.state = nn.Sequential(nn.LayerNorm(3 * WIDTH), _mlp(3 * WIDTH, WIDTH), nn.LayerNorm(WIDTH))
        self.query = nn.Linear(WIDTH, 3 * WIDTH)
        self.key = nn.Linear(WIDTH, 2 * WIDTH)
        self.link = nn.Linear(2 * relations, WIDTH)
        self.point = nn.Linear(WIDTH, 1)
        traits = _traits(shapes)
        self.register_buffer("traits", traits)
        self.register_buffer("arities", torch.tensor([shape.arity for shape in shapes]))
        self.name = _mlp(WIDTH, traits.shape[1])
        self.scale = _mlp(WIDTH, len(SCALE_NAMES), WIDTH)

    def forward(
        self, question: Tensor, items: Tensor, relations: Tensor, chosen: Tensor, padding: Tensor
    ) -> tuple[Tensor, Tensor]:
        """After each prefix of `chosen`: log chances of every item, then every shape; and of each scale.

        `chosen` ends with one spare slot, so that it is never empty.
        """
        depths = torch.arange(chosen.shape[1])
        begun = (depths > 0).float()[None, :, None]
        picks = (chosen[..., None] == torch.arange(items.shape[1])).float()
        last = torch.cat([picks[:, :1] * 0, picks[:, :-1]], 1)
        from_last, from_first = (
            (each @ relations.flatten(2)).reshape(*chosen.shape, items.shape[1], -1)
            for each in (last, picks[:, :1] * begun)
        )
        step = (from_last * picks[..., None]).sum(2)
        taken = torch.cat([last @ items, torch.cat([step[:, :1] * 0, step[:, :-1]], 1)], -1)
        roles = (taken[:, :, None] @ self.roles[(depths - 1).clamp(min=0)])[:, :, 0]
        states = self.state(
            torch.cat(
                [(question[:, None] + self.depths[depths]).expand_as(roles), roles.cumsum(1), roles], -1
            )
        )
        shift, gate, by_link = (each[:, :, None] for each in self.query(states).split(WIDTH, -1))
        own, gated = (each[:, None] for each in self.key(items).split(WIDTH, -1))
        links = self.link(torch.cat([from_last, from_first], -1))
        pointers = self.point(functional.gelu(shift + own + gate * gated + links * (1 + by_link)))[
            ..., 0
        ].float()
        pointers = 2 * pointers + padding[:, None] + last.cumsum(1) * IMPOSSIBLE
        named = self.name(states).float() @ self.traits.T + (self.arities != depths[:, None]) * IMPOSSIBLE
        return torch.cat([pointers, named.float()], -1).log_softmax(-1), self.scale(
            states
        ).float().log_softmax(-1)


def _traits(shapes: Sequence[Shape]) -> Tensor:
    """Shapes by traits. A shape's score is the sum of its traits', so a rare one borrows from its kin."""
    described = [
        {
            repr(shape),
            f"{shape.act} {shape.form}",
            shape.act,
            shape.reading,
            *map(" ".join, steps_of(shape.form)),
        }
        for shape in shapes
    ]
    names = sorted(set().union(*described))
    return torch.tensor([[(name in own) / len(own) ** 0.5 for name in names] for own in described])
