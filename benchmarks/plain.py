"""ToMCAT and TIGAN as one would first write them: dense, eager, torch's own layers and optimisers.

They are the baseline of the benchmarks and the oracle of the tests. They share no code with the package, and take
their random draws from the caller so that both can be given the same ones.
"""

import torch
from torch import nn
from torch.nn import functional


def perceptron(n_in, hidden, n_out, *end):
    return nn.Sequential(
        nn.Linear(n_in, hidden), nn.LeakyReLU(0.1), nn.BatchNorm1d(hidden), nn.Linear(hidden, n_out), *end
    )


def gap(critic, real, fake):
    real_scores, fake_scores = critic(torch.cat([real, fake])).chunk(2)
    return real_scores.mean() - fake_scores.mean()


def gradient_norm(loss, output):
    return torch.autograd.grad(loss, output, retain_graph=True)[0].norm()


class PlainToMCAT(nn.Module):
    def __init__(self, n_words, n_topics, hidden=100, n_classes=0, rate=1e-4):
        super().__init__()
        self.encoder = perceptron(n_words, hidden, n_topics, nn.Softmax(1))
        self.generator = perceptron(n_topics, hidden, n_words, nn.Softmax(1))
        self.word_critic = perceptron(n_words, hidden, 1)
        self.topic_critic = perceptron(n_topics, hidden, 1)
        self.critic_parameters = [*self.word_critic.parameters(), *self.topic_critic.parameters()]
        self.critics = torch.optim.Adam(self.critic_parameters, rate, (0.5, 0.999))
        groups = [{"params": [*self.generator.parameters(), *self.encoder.parameters()]}]
        if n_classes:
            self.classifier = perceptron(n_topics, hidden, n_classes)
            groups.append({"params": self.classifier.parameters(), "lr": 1e-3, "betas": (0.9, 0.999)})
        self.mappings = torch.optim.Adam(groups, rate, (0.5, 0.999))

    def step(self, documents, priors, labels=None):
        """``documents`` and ``priors`` hold a batch for each of the five critic steps, and one for G and E."""
        for x, z in zip(documents[:-1], priors[:-1], strict=True):
            with torch.no_grad():
                fake, encoded = self.generator(z), self.encoder(x)
            self.critics.zero_grad()
            (-gap(self.word_critic, x, fake) - gap(self.topic_critic, z, encoded)).backward()
            self.critics.step()
            for parameter in self.critic_parameters:
                parameter.data.clamp_(-0.01, 0.01)
        x, z = documents[-1], priors[-1]
        fake, encoded = self.generator(z), self.encoder(x)
        words_back, topics_back = self.generator(encoded), self.encoder(fake)
        losses = {
            "word_adversarial": gap(self.word_critic, x, fake),
            "topic_adversarial": gap(self.topic_critic, z, encoded),
            "word_cycle": (words_back - x).abs().sum(1).mean(),
            "topic_cycle": (topics_back - z).abs().sum(1).mean(),
        }
        word_norm = gradient_norm(losses["word_adversarial"], fake)
        topic_norm = gradient_norm(losses["topic_adversarial"], encoded)
        total = losses["word_adversarial"] + losses["topic_adversarial"]
        total = total + 2 * word_norm / gradient_norm(losses["word_cycle"], words_back) * losses["word_cycle"]
        total = total + 0.2 * topic_norm / gradient_norm(losses["topic_cycle"], topics_back) * losses["topic_cycle"]
        if labels is not None:
            losses["label"] = functional.cross_entropy(self.classifier(encoded), labels)
            total = total + topic_norm / gradient_norm(losses["label"], encoded) * losses["label"]
        self.mappings.zero_grad()
        total.backward()
        self.mappings.step()
        return losses


class PlainQ(nn.Module):
    def __init__(self, vectors, frequency, n_topics):
        super().__init__()
        self.vectors = nn.Parameter(vectors.T.clone())  # laid out as a linear layer's weight
        self.register_buffer("frequency", frequency)
        self.growth = nn.Parameter(torch.tensor(0.0))
        self.linear = nn.Linear(vectors.shape[1], n_topics)

    def forward(self, bags):
        a = 3e-3 * torch.exp(15 * self.growth)
        weighted = bags * a / (a + self.frequency)
        return self.linear(weighted @ self.vectors.T / weighted.sum(1, keepdim=True))


class PlainTIGAN(nn.Module):
    def __init__(self, vectors, frequency, n_topics, hidden=1000, width=500, noise_size=200, rate=5e-4):
        super().__init__()
        n_words = len(vectors)
        self.generator = nn.Sequential()
        for n_in in (n_topics + noise_size, hidden, hidden):
            self.generator.extend([nn.Linear(n_in, hidden, bias=False), nn.BatchNorm1d(hidden), nn.LeakyReLU(0.2)])
        self.generator.append(nn.Linear(hidden, n_words))
        self.critic = nn.Sequential(
            nn.Linear(n_words, width),
            nn.LeakyReLU(0.2),
            nn.Linear(width, width),
            nn.LeakyReLU(0.2),
            nn.Linear(width, 1),
        )
        self.encoder = PlainQ(vectors, frequency, n_topics)
        self.noise_predictor = nn.Sequential(
            nn.Linear(n_words, width),
            nn.LeakyReLU(0.2),
            nn.Linear(width, noise_size),
            nn.BatchNorm1d(noise_size, affine=False),
        )
        self.critics = torch.optim.Adam(self.critic.parameters(), rate, (0.5, 0.999))
        others = [*self.generator.parameters(), *self.encoder.parameters(), *self.noise_predictor.parameters()]
        self.mappings = torch.optim.Adam(others, rate, (0.5, 0.999))

    def step(self, documents, codes, noises, mixes, encoder_noise):
        """Batches for each critic step and one more; ``mixes`` for the critic steps only."""
        for x, c, z, mix in zip(documents, codes, noises, mixes, strict=False):
            with torch.no_grad():
                fake = self.generator(torch.cat([c, z], 1)).sigmoid()
            between = (mix * x + (1 - mix) * fake).requires_grad_()
            (slopes,) = torch.autograd.grad(self.critic(between).sum(), between, create_graph=True)
            losses = {"wasserstein": gap(self.critic, x, fake), "penalty": ((slopes.norm(dim=1) - 1) ** 2).mean()}
            self.minimise(self.critics, 10 * losses["penalty"] - losses["wasserstein"])
        fake = self.generator(torch.cat([codes[-1], noises[-1]], 1)).sigmoid()
        losses["adversarial"] = -self.critic(fake).mean()
        losses["code"] = (
            functional.cross_entropy(self.encoder(fake), codes[-1], reduction="none").clamp(min=0.15).mean()
        )
        self.minimise(self.mappings, losses["adversarial"] + 0.1 * losses["code"])
        x = documents[-1]
        noise = 0.1**0.5 * self.noise_predictor(x) + 0.9**0.5 * encoder_noise
        rebuilt = self.generator(torch.cat([self.encoder(x).softmax(1), noise], 1))
        losses["reconstruction"] = functional.binary_cross_entropy_with_logits(rebuilt, x, reduction="sum") / len(x)
        self.minimise(self.mappings, 0.1 * losses["reconstruction"])
        return losses

    @staticmethod
    def minimise(optimiser, loss):
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
