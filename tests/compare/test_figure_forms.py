"""Pairs of figures, drawn by the real libraries and read by the real recorder, and properties of their comparison."""

import json
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.compare.figures import compare_figures, shows_anything
from grader.observation import Axes, Axis, Grid, Series

DRAW = """
import json, sys, warnings
import matplotlib; matplotlib.use("agg")
import numpy as np, pandas as pd, seaborn as sns, matplotlib.pyplot as plt
from grader.sandbox.recorders import figure_data
figure_data.record_details()
warnings.simplefilter("ignore")
rng = np.random.default_rng(3)
a, b = rng.normal(5, 1, 200), rng.normal(7, 2, 200)
g = np.tile(["u", "v"], 100); df = pd.DataFrame({"a": a, "b": b, "g": g, "k": np.repeat([1, 2, 3, 4], 50)})
x = np.linspace(0, 6, 61); n = np.arange(1, 31); M = rng.integers(0, 9, (4, 4)); rgb = rng.random((6, 8, 3))
hours = pd.date_range("2024-03-01", periods=30, freq="h"); months = pd.date_range("2023-01", periods=30, freq="MS")
PHOTO = rng.random((400, 400)); PIXELATED = np.kron(PHOTO.reshape(200, 2, 200, 2).mean((1, 3)), np.ones((2, 2)))
LEVELS = (250 * np.kron(rng.random((50, 50)), np.ones((8, 8))) + 4 * PHOTO).astype('uint8')
p, q, r, s = rng.uniform(1, 90, (4, 8))
WAVES = .5 + .4 * np.sin(np.arange(301) / 9)[:, None, None] * np.cos(np.arange(450)[:, None] / [7, 11, 13])
STARS = np.zeros((500, 500)); STARS[rng.integers(0, 500, 40), rng.integers(0, 500, 40)] = rng.random(40)
def swapped(image): image = image.copy(); image[8:12, 8:12] = image[8:12, 8:12][::-1].copy(); return image
def blurred(image): return np.r_[image[:1], (image[:-2] + image[1:-1] + image[2:]) / 3, image[-1:]]
def titled(**panels):
    for place, (title, y) in enumerate(panels.items(), 1): plt.subplot(1, 2, place, title=title).plot(y)
drawn = {}
for code in json.load(sys.stdin):
    exec(code)
    drawn[code] = [axes for number in plt.get_fignums() for axes in figure_data.read(plt.figure(number))]
    plt.close("all")
print(json.dumps(drawn, allow_nan=False))
"""
MEANS = "df.groupby('k').a.mean()"
GROUPED = "df.groupby(['k', 'g']).a.mean().unstack()"
ROC = "plt.plot([0, 0, .5, .5, 1], [0, .6, .6, 1, 1])"
# For each figure of a reference, those of students with their verdicts.
PAIRS = {
    "plt.plot(n, 1.1 ** n)": {
        "plt.plot(n, (1.1 ** n).round(4))": "pass",
        "plt.plot(n, (1.1 ** n).round(2))": "pass",
        "plt.plot(n, (1.1 ** n).astype('float32'))": "pass",
        "plt.step(n, 1.1 ** n)": "pass",
        "plt.fill_between(n, 1.1 ** n)": "pass",
        "plt.semilogy(n, 1.1 ** n)": "pass",
        "plt.plot(n, 1.1 ** n); plt.axhline(500)": "pass",
        "plt.plot(n[:-1], 1.1 ** n[:-1])": "fail",
        "plt.plot(n, 1.1 ** (n - 1))": "fail",
        "plt.plot(n, (1.1 ** n).round())": "fail",
        "plt.plot(n, 1.1 ** n, alpha=0.001)": "fail",
        "plt.plot(n, 1.1 ** n, lw=0.001)": "fail",
        "plt.plot(n, 1.1 ** n); plt.xlim(0, 1e5)": "fail",
        "plt.gca().set_facecolor('C0'); plt.plot(n, 1.1 ** n)": "fail",
    },
    "plt.plot(x, 1e-19 * np.sin(x))": {"plt.plot(x, 0 * x)": "fail", "plt.plot(x, 1e-19 * np.cos(x))": "fail"},
    "plt.plot(x, -x ** 2)": {"plt.vlines(x, 0, -x ** 2)": "pass", "plt.plot(range(7), -np.arange(7) ** 2)": "pass"},
    "plt.plot(n, n ** 2); plt.plot(n, 9 * n)": {
        "[plt.plot(n[i : i + 2], y[i : i + 2]) for i in range(29) for y in (n ** 2, 9 * n)]": "pass",
        "[plt.plot(n[i : i + 2], y[i : i + 2]) for i in range(29) for y in (n ** 2, 8 * n)]": "fail",
        "plt.gca().add_collection(matplotlib.collections.LineCollection([np.c_[n, n ** 2], np.c_[n, 9 * n]])); "
        "plt.autoscale()": "pass",
    },
    "t = np.linspace(0, 6, 601); plt.plot(t, t > 2.5)": {
        "t = np.linspace(0, 6, 80); plt.plot(t, t > 2.5)": "pass",
        "t = np.linspace(0, 6, 80); plt.plot(t, t > 2.8)": "fail",
        "plt.plot([0, 2, 3, 6.0], [0, 0, 1, 1])": "fail",
    },
    "plt.plot(n, n ** 2)": {"t = np.linspace(1, 30, 200); plt.plot(t, t ** 2)": "pass"},
    "plt.plot(x, x); plt.plot(x, 0 * x + 2)": {"plt.plot(x, x); plt.axhline(2)": "pass", "plt.plot(x, x)": "fail"},
    "plt.plot(x, x); plt.axhline(0); plt.axvline(3, label='mean')": {
        "plt.plot(x, x); plt.vlines(3, 0, 6)": "pass",
        "plt.plot(x, x); plt.axvline(3.2)": "fail",
    },
    f"{ROC}; plt.plot([0, 1], [0, 1], '--')": {
        f"{ROC}; plt.plot(x / 6, x / 6)": "pass",
        "plt.plot([0, 0, .25, .5, .5, 1], [0, .6, .6, .6, 1, 1]); plt.plot([0, 1], [0, 1])": "pass",
        "plt.plot([0, 0, .5, .5, 1], [0, .4, .4, 1, 1]); plt.plot([0, 1], [0, 1])": "fail",
        ROC: "pass",
    },
    "t = np.linspace(0, 2 * np.pi, 100); plt.plot(np.cos(t), np.sin(t))": {
        "t = np.linspace(-np.pi, np.pi, 333); plt.plot(np.sin(t), np.cos(t))": "pass",
        "t = np.linspace(0, 2 * np.pi, 333); plt.plot(np.cos(t), 1.1 * np.sin(t))": "fail",
        "t = np.linspace(0, np.pi, 333); plt.plot(np.cos(t), np.sin(t))": "fail",
    },
    "plt.polar(x, 1 + x)": {"plt.subplot(polar=True).plot(x, 1 + x)": "pass", "plt.plot(x, 1 + x)": "review"},
    "plt.loglog(n, n ** -2.0)": {
        "t = np.geomspace(1, 30); plt.loglog(t, t ** -2)": "pass",
        "plt.loglog(n, 1 / n)": "fail",
    },
    "sns.regplot(df, x='a', y='b')": {
        "plt.scatter(a, b); plt.plot(a, np.polyval(np.polyfit(a, b, 1), a))": "pass",
        "sns.lmplot(df, x='a', y='b')": "pass",
        "plt.scatter(a, b)": "fail",
    },
    "plt.scatter(a, b)": {
        "sns.jointplot(df, x='a', y='b')": "pass",
        "sns.relplot(df, x='a', y='b', hue='g', size='k')": "pass",
        "plt.scatter(a, b, c=a); plt.colorbar()": "pass",
        "plt.scatter(np.sort(a), np.sort(b))": "fail",
        "plt.scatter(a[:-1], b[:-1])": "fail",
        "plt.scatter(a, b, color='w')": "fail",
        "plt.scatter(a, b, color='w', edgecolor='k')": "pass",
    },
    "plt.scatter(a, b, c=df.k)": {
        "sns.scatterplot(df, x='a', y='b', hue=5 - df.k, palette='Set1')": "pass",
        "[plt.plot(t.a, t.b, 'o') for _, t in df.groupby('k')]": "pass",
        "[plt.scatter(t.a, t.b, c='k', marker=f'${k}$') for k, t in df.groupby('k')]": "pass",
        "[plt.scatter(t.a, t.b, color=f'C{t.k}') for t in df.itertuples()]": "pass",
        "plt.scatter(a, b, c=df.k); plt.scatter([20], [20], c='r')": "pass",
        "plt.scatter(a, b, c=np.roll(df.k, 1))": "review",
        "plt.scatter(a, b, c=df.k > 2)": "review",
        "plt.scatter(a, b)": "review",
    },
    "plt.scatter(a, b, c=df.k); plt.scatter([1, 2, 3], [1, 5, 2], c='r')": {
        "plt.scatter(a, b, c=df.k); plt.scatter([1, 2, 3], [1, 5, 2], c=[1, 2, 3])": "pass",
    },
    "plt.scatter(a, b, c=a * b)": {
        "plt.scatter(a, b, c=a * b, cmap='jet_r')": "pass",
        "sns.scatterplot(x=a[::-1], y=b[::-1], hue=(a * b)[::-1])": "pass",
        "plt.scatter(a, b, c=a * b, norm='log', cmap='coolwarm', alpha=.5)": "pass",
        "plt.scatter(a, b, c=a * b + 3 * PHOTO[0, :200])": "review",
        "plt.scatter(a, b, c=np.sort(a * b))": "review",
        "plt.scatter(a, b, c=b)": "review",
        "plt.scatter(a, b)": "review",
    },
    "plt.scatter(a[:25], b[:25], c=a[25:50])": {
        "plt.scatter(a[:25], b[:25], c=a[25:50], cmap='Reds')": "pass",
        "plt.scatter(a[:25], b[:25], c=b[25:50])": "review",
    },
    "plt.scatter(a, b, c=b)": {"plt.scatter(a, b)": "pass"},
    "plt.scatter(p, q, c=r)": {
        "plt.scatter(p, q, c=r.round(1) / 1000, cmap='jet_r')": "pass",
        "plt.scatter(p, q, c=r, cmap='tab10')": "pass",
        "plt.scatter(p, q, c=np.log(r))": "pass",
        "plt.scatter(p, q, color=plt.cm.coolwarm(r / 90))": "pass",
        "[plt.scatter(*each[:2], c=each[2], vmin=0, vmax=90, cmap='Reds') for each in zip(p, q, r)]": "pass",
        "sns.scatterplot(x=p[::-1], y=q[::-1], hue=r[::-1])": "pass",
        "sns.relplot(x=p, y=q, hue=r, palette='flare')": "pass",
        "pd.DataFrame({'p': p, 'q': q, 'r': r}).plot.scatter('p', 'q', c='r')": "pass",
        "plt.scatter(p, q, c=s)": "review",
        "plt.scatter(p, q, c=r.argsort().argsort())": "review",
        "plt.scatter(p, q, c=r, vmin=100, vmax=200)": "review",
        "plt.scatter(p, q, color=plt.cm.coolwarm(s / 90))": "review",
        "[plt.scatter(*each) for each in zip(p, q)]": "review",
        "sns.scatterplot(x=p, y=q, hue=s)": "review",
    },
    "sns.scatterplot(x=p, y=q, hue=r)": {"plt.scatter(p, q, c=r)": "pass", "plt.scatter(p, q, c=s)": "review"},
    "plt.scatter(p, q, color=plt.cm.plasma(r / 90))": {
        "plt.scatter(p, q, c=r)": "pass",
        "plt.scatter(p, q, c=s)": "review",
    },
    "plt.scatter(p, q, c=range(8))": {"[plt.scatter(*each) for each in zip(p, q)]": "pass"},
    "sns.scatterplot(x=p, y=q, hue=list('abcdefgh'), palette='viridis')": {
        "sns.scatterplot(x=p, y=q, hue=list('abcdefgh'))": "pass",
        "plt.scatter(p, q)": "review",
    },
    "plt.scatter(p, q, s=r)": {
        "plt.scatter(p, q, s=10 * r + 5)": "pass",
        "plt.scatter(p.round(3), q.round(3), s=r)": "pass",
        "[plt.plot(*each[:2], 'o', markersize=each[2] / 4) for each in zip(p, q, r)]": "pass",
        "sns.scatterplot(x=p, y=q, size=r, sizes=(20, 400))": "pass",
        "plt.scatter(p, q)": "review",
        "plt.scatter(p, q, s=s)": "review",
        "plt.scatter(p, q, s=100 - r)": "review",
    },
    "plt.scatter(a, b, s=a * b ** 2)": {
        "[plt.scatter(t.a, t.b, s=np.cbrt(t.a * t.b ** 2)) for _, t in df.groupby('g')]": "pass",
        "plt.scatter(a, b, s=np.sort(a * b ** 2))": "review",
    },
    "plt.scatter(a, b, s=20 * df.k)": {
        "sns.scatterplot(df, x='a', y='b', size='k')": "pass",
        "plt.scatter(a, b)": "review",
    },
    "plt.scatter(p, q, s=2 * q)": {"plt.scatter(p, q)": "pass"},
    "plt.scatter(list('abcdefgh'), q, c=r, s=s)": {
        "plt.scatter(list('hgfedcba'), q[::-1], c=r[::-1], s=s[::-1])": "pass",
        "plt.scatter(list('hgfedcba'), q[::-1], c=r[::-1], s=s)": "review",
    },
    "plt.scatter(p, q); plt.axline((0, 0), (1, 1), transform=plt.gca().transAxes)": {"plt.scatter(p, q)": "pass"},
    "plt.plot(p); plt.plot(q); plt.legend(['Cluster 0', 'Cluster 1'])": {
        "plt.plot(p); plt.plot(q); plt.legend(['Cluster 1', 'Cluster 2'])": "pass",
    },
    "plt.plot(p, label='k = 1'); plt.plot(q, label='k = 2')": {
        "plt.subplot(121).plot(p, label='k = 1'); plt.subplot(122).plot(q); plt.figlegend()": "pass",
        "plt.plot(p); plt.plot(q); plt.figlegend(['k = 2', 'k = 1'])": "fail",
    },
    "titled(**{'(a)': p, '(b)': q})": {"titled(**{'(a)': q, '(b)': p})": "pass"},
    "[plt.scatter(t.a, t.b) for _, t in df.groupby('k')]; plt.scatter(p[:4], q[:4], c=range(4))": {
        "plt.scatter(a, b, c=df.k); plt.scatter(p[:4], q[:4], c='k')": "pass",
        "plt.scatter(a, b); plt.scatter(p[:4], q[:4], c=range(4))": "review",
    },
    "plt.scatter(p, q, c=q)": {"plt.scatter(p, q)": "pass"},
    "sns.scatterplot(x=p, y=q, hue=list('abcdefgh'))": {"plt.scatter(p, q, c=s)": "pass"},
    "plt.scatter(p, q, c=range(8), cmap='tab10')": {"plt.scatter(p, q, c=s)": "pass"},
    "plt.scatter(p, q, c=[0, 0, 1, 1, 1, 2, 2, 3])": {"plt.scatter(p, q, c=[2, 2, 0, 0, 0, 3, 3, 1])": "pass"},
    "plt.scatter(a, b); plt.plot(a, 2 * a - 3)": {
        "plt.scatter(a, b); plt.axline((0, -3), slope=2)": "pass",
        "plt.scatter(a, b); plt.axline((5, 7), (4, 5)); plt.gca().invert_xaxis()": "pass",
        "plt.scatter(a, b); plt.axline((0, -3), slope=2.02)": "fail",
        "plt.scatter(a, b); plt.axline((0, -3), slope=2, color='w')": "fail",
        "plt.scatter(a, b); plt.axline((0, 0), slope=1)": "fail",
    },
    "plt.scatter(a, b); plt.axline((5, 7), slope=-30)": {
        "plt.scatter(a, b); plt.axline((4, 37), (5, 7))": "pass",
        "plt.scatter(a, b); plt.plot(5 - (b[:6] * 9 - 70) / 30, b[:6] * 9 - 63)": "pass",
        "plt.scatter(a, b); t = np.array([b.min(), b.max()]); plt.plot(5 - (t - 7) / 30, t)": "pass",
        "plt.scatter(a, b); plt.plot(x, 157 - 30 * x); plt.ylim(b.min() - 1, b.max() + 1)": "pass",
        "plt.scatter(a, b); plt.plot([5, 5.1], [7, 4])": "review",
        "plt.scatter(a, b); plt.plot(x, 150 - 30 * x)": "fail",
        "plt.scatter(a, b); plt.axvline(5)": "fail",
        "plt.scatter(a, b)": "fail",
    },
    "plt.scatter(a, b); plt.axline((1, 1), slope=1); plt.axline((0, 3), slope=0)": {"plt.scatter(a, b)": "pass"},
    "plt.scatter(a, b); plt.plot([2, 9], [2, 9], label='ideal'); plt.axvline(5, label='mean')": {
        "plt.scatter(a, b); plt.axline((0, 0), slope=1); plt.axline((5, 0), (5, 1))": "pass",
        "plt.scatter(a, b); plt.axline((0, 0), slope=1); plt.axline((6, 0), (6, 1))": "fail",
    },
    "plt.plot(x, 2 * x)": {
        "plt.axline((0, 0), slope=2); plt.axis([0, 6, 0, 12])": "pass",
        "plt.axline((0, 0), slope=2); plt.axis([0, 6, 20, 30])": "fail",
    },
    "plt.loglog(n, n ** 2.1, 'o'); plt.plot(n, 3 * n ** 2)": {
        "plt.loglog(n, n ** 2.1, 'o'); plt.axline((1, 3), (10, 300))": "pass",
        "plt.loglog(n, n ** 2.1, 'o'); plt.axline((1, 3), (10, 30))": "fail",
    },
    "plt.plot(n, 1.7e9 + 60.5 * n)": {
        "plt.bar(n, 60.5 * n + 1.7e9)": "pass",
        "plt.plot(n, 1.7e9 + 30.25 * n + 1 / 3)": "review",
        "plt.plot(n, 1.7e9 + 30.25 * n)": "fail",
    },
    "[plt.scatter(t.a, t.b) for _, t in df.groupby('g')]": {
        "plt.scatter(a, b, c=df.g == 'u')": "pass",
        "sns.relplot(df, x='a', y='b', col='g')": "pass",
        "plt.scatter(a, b, c=a > b)": "review",
    },
    "t = np.linspace(0, 4, 500); plt.plot(t, np.floor(t) ** 2)": {
        "plt.step(range(5), np.arange(5) ** 2, where='post')": "pass",
        "plt.step(range(5), [0, 0, 1, 4, 9])": "pass",
        "plt.step(range(5), np.arange(5) ** 2)": "fail",
        "plt.step(range(5), np.arange(5) ** 2, where='mid')": "fail",
        "plt.step(range(5), [0, 1, 4, 8, 16], where='post')": "fail",
        "plt.step(range(4), [0, 1, 4, 4], where='post')": "fail",
        "plt.plot(range(5), np.arange(5) ** 2)": "fail",
    },
    "plt.step(range(8), [2, 2, 2, 5, 5, 1, 1, 1], where='post')": {
        "plt.step([0, 3, 5, 7], [2, 5, 1, 1], where='post')": "pass",
        "plt.plot([0, 3, 3, 5, 5, 7], [2, 2, 5, 5, 1, 1])": "pass",
        "plt.step([0, 2, 5, 7], [2, 5, 1, 1], where='post')": "fail",
    },
    "sns.lineplot(df, x='k', y='a')": {f"{MEANS}.plot()": "pass", "df.groupby('k').a.median().plot()": "fail"},
    "sns.barplot(df, x='k', y='a')": {
        f"plt.bar([1, 2, 3, 4], {MEANS})": "pass",
        f"plt.barh([1, 2, 3, 4], {MEANS})": "pass",
        f"{MEANS}.sort_values().plot.barh()": "pass",
        "df.groupby('k').a.sum().plot.bar()": "fail",
        f"plt.bar([4, 3, 2, 1], {MEANS})": "fail",
    },
    f"{GROUPED}.plot.bar()": {
        "sns.barplot(df, x='k', y='a', hue='g', capsize=.2)": "pass",
        f"t = {GROUPED}; plt.bar(t.index - .2, t.u, .4); plt.bar(t.index + .2, t.v, .4)": "pass",
        "sns.barplot(df, x='k', y='b', hue='g')": "fail",
    },
    "plt.bar(['north', 'east'], [3, 0])": {
        "plt.bar(['North'], [3])": "pass",
        "plt.bar(['north', 'east'], [0, 3])": "fail",
    },
    "plt.bar(['x'], [3])": {"plt.barh('x', 3)": "pass", "plt.bar('x', 4)": "fail"},
    "plt.hist(a, alpha=.5, label='a'); plt.hist(b, alpha=.5, label='b')": {
        "plt.hist([a, b], 20)": "pass",
        "sns.histplot(df[['a', 'b']])": "pass",
        "df[['a', 'b']].hist()": "pass",
        "df[['a', 'b']].plot.hist(bins=25, alpha=.5)": "pass",
        "plt.hist(a)": "fail",
        "plt.hist(np.r_[a, b])": "fail",
        "plt.hist(a, label='b'); plt.hist(b, label='a')": "fail",
    },
    "sns.histplot(x=a, hue=g)": {
        "sns.histplot(x=a, hue=g, bins=7, stat='density')": "pass",
        "sns.histplot(x=a, hue=g, multiple='stack', hue_order=['v', 'u'])": "pass",
        "sns.histplot(x=a, hue=g, element='step')": "pass",
        "sns.displot(df, x='a', hue='g', bins=30)": "pass",
        "plt.hist(a[::2], alpha=.5); plt.hist(a[1::2], alpha=.5)": "pass",
        "sns.histplot(x=a + .2, hue=g)": "fail",
        "sns.histplot(x=a, hue=g); plt.legend(['u', 'v'])": "fail",
        "sns.histplot(x=a, hue=np.sort(g))": "fail",
    },
    "plt.hist(a, 12)": {"plt.hist(a + .1, 12)": "fail"},
    "sns.histplot(a, kde=True)": {"sns.displot(a, bins=25, kde=True)": "pass", "plt.hist(a)": "fail"},
    "sns.displot(a)": {"plt.hist(a, 7)": "pass", "sns.displot(a, bins=30)": "pass", "sns.displot(a + .3)": "fail"},
    "plt.hist(a); plt.axvline(a.mean(), label='mean')": {"plt.hist(a, 40); plt.axvline(a.mean())": "pass"},
    "plt.hist(np.exp(a), np.geomspace(5, 5000, 12)); plt.xscale('log')": {
        "sns.histplot(np.exp(a), log_scale=True)": "pass"
    },
    "sns.kdeplot(a)": {
        "pd.Series(a).plot.kde()": "pass",
        "sns.kdeplot(a, fill=True)": "pass",
        "sns.kdeplot(b)": "fail",
    },
    "sns.ecdfplot(a)": {
        "plt.ecdf(a)": "pass",
        "plt.plot(np.sort(a), np.arange(1, 201) / 200)": "pass",
        "plt.ecdf(b)": "fail",
    },
    "plt.boxplot(a)": {"sns.boxplot(x=a)": "pass", "df.a.plot.box()": "pass", "plt.boxplot(b)": "fail"},
    "sns.boxplot(df, x='k', y='a')": {
        "df.boxplot('a', by='k')": "pass",
        "df.assign(k=5 - df.k).boxplot('a', by='k')": "fail",
    },
    "sns.stripplot(df, x='g', y='a')": {
        "sns.swarmplot(df, x='g', y='a')": "pass",
        "sns.stripplot(df, x='g', y='b')": "fail",
    },
    "plt.plot(x, x); plt.fill_between(x, x - 1, x + 1)": {
        "plt.plot(x, x); plt.plot(x, x - 1, ':', x, x + 1, ':')": "pass",
        "plt.plot(x, x); plt.fill_between(x, x - 2, x + 2)": "fail",
    },
    "plt.plot(hours, a[:30])": {"pd.Series(a[:30], hours).plot()": "pass", "plt.plot(hours[::-1], a[:30])": "fail"},
    "plt.plot(months, a[:30]); plt.twinx().plot(months, b[:30])": {
        "df[:30].set_index(months)[['a', 'b']].plot(secondary_y='b')": "pass",
        "df[:30].set_index(months.to_period())[['a', 'b']].plot(subplots=True)": "pass",
    },
    "plt.imshow(M)": {
        "sns.heatmap(M)": "pass",
        "plt.pcolormesh(M)": "pass",
        "plt.pcolor(M)": "pass",
        "plt.imshow(np.where(M == M[1, 1], 9, M))": "fail",
        "plt.imshow(M[::-1])": "fail",
        "plt.imshow(M / M.sum(1, keepdims=True))": "fail",
        "plt.imshow(M, alpha=0)": "fail",
    },
    "plt.imshow(PIXELATED)": {
        "plt.imshow((255 * PIXELATED).round().astype(int))": "pass",
        "plt.imshow(PIXELATED[::-1], origin='lower')": "pass",
        "plt.imshow(PHOTO)": "review",
    },
    "plt.imshow(PHOTO)": {
        "plt.imshow(PHOTO.astype('float32'))": "pass",
        "plt.imshow(PHOTO.round(3))": "pass",
        "plt.imshow((255 * PHOTO).astype('uint8'))": "pass",
        "plt.pcolormesh(PHOTO)": "pass",
        "plt.imshow(swapped(PHOTO))": "review",
        "plt.imshow((255 * swapped(PHOTO)).round())": "review",
        "plt.pcolormesh(swapped(PHOTO))": "review",
    },
    "plt.pcolormesh(1e6 + 900 * PHOTO)": {
        "sns.heatmap(1e6 + 900 * PHOTO.astype('float32'))": "pass",
        "plt.imshow(1e6 + 900 * swapped(PHOTO))": "review",
    },
    "plt.imshow(WAVES)": {
        "plt.imshow((255 * WAVES).round().astype('uint8'))": "pass",
        "plt.imshow((255 * WAVES).astype('uint8'))": "pass",
        "plt.imshow(blurred(WAVES))": "review",
    },
    "plt.imshow(STARS)": {
        "plt.imshow(STARS.astype('float32'))": "pass",
        "plt.imshow(STARS.reshape(100, 5, 500)[:, ::-1].reshape(500, 500))": "review",
    },
    "plt.imshow(np.corrcoef(PHOTO[:120]))": {
        "plt.imshow(np.corrcoef(PHOTO[:120]).round(4))": "pass",
        "plt.imshow(swapped(np.corrcoef(PHOTO[:120])).round(4))": "fail",
        "sns.heatmap(np.corrcoef(PHOTO[:120]), mask=np.triu(np.ones((120, 120)), 1))": "review",
        "sns.heatmap(np.cov(PHOTO[:120]), mask=np.triu(np.ones((120, 120)), 1))": "fail",
    },
    "plt.imshow(M); plt.colorbar(cax=plt.axes([.9, .1, .03, .8]))": {"plt.imshow(M)": "pass"},
    "plt.plot(n, a[:30])": {"plt.gca().inset_axes([.1, .1, .8, .8]).plot(n, a[:30])": "pass"},
    "plt.scatter(p, q); plt.plot(p, 2 * p + 1)": {
        "plt.scatter(p, q); plt.plot(np.sort(p), 2 * np.sort(p) + 1)": "pass",
        "plt.scatter(p, q); plt.plot([0, 90], [1, 181])": "pass",
        "plt.scatter(p, q); plt.plot(p, 2 * p)": "fail",
    },
    "plt.plot(p, label='p'); plt.plot(q, label='q')": {
        "plt.plot(q); plt.plot(p); plt.legend(['q', 'p'])": "pass",
        "plt.plot(p, 'k'); plt.plot(q, 'k'); plt.legend(['p', 'q'])": "pass",
        "sns.lineplot({'p': p, 'q': q})": "pass",
        "plt.plot(p); plt.plot(q); plt.legend(['q', 'p'])": "fail",
        "sns.lineplot({'q': p, 'p': q})": "fail",
    },
    "plt.scatter(p, q); plt.scatter(r, s); plt.legend(['old', 'new'])": {
        "sns.scatterplot(x=np.r_[p, r], y=np.r_[q, s], hue=np.repeat(['old', 'new'], 8))": "pass",
        "plt.scatter(r, s); plt.scatter(p, q); plt.legend(['old', 'new'])": "fail",
    },
    "titled(train=p, test=q)": {
        "titled(Test=q, Train=p)": "pass",
        "titled(one=q, two=p)": "pass",
        "titled(train=p); plt.plot(q)": "pass",
        "titled(train=q, test=p)": "fail",
    },
    "plt.imshow(LEVELS)": {
        "plt.imshow(LEVELS / 255)": "pass",
        "plt.imshow((LEVELS / 255).astype('float32'))": "pass",
        "changed = LEVELS.copy(); changed[77, 301] += 1; plt.imshow(changed)": "review",
        "changed = LEVELS / 255; changed[5, 5] += .02; plt.imshow(changed)": "review",
    },
    "plt.imshow(rgb)": {
        "plt.imshow((rgb * 255).round().astype(int))": "pass",
        "plt.imshow(rgb[..., ::-1])": "fail",
        "plt.imshow(rgb.mean(2))": "fail",
    },
    "plt.hist2d(a, b)": {"plt.hist2d(a, b, 20)": "review", "plt.hexbin(a, b)": "review", "plt.hist2d(a, -b)": "fail"},
    "plt.quiver(M, M.T)": {"plt.quiver(M, M.T)": "review"},
    "plt.gca().add_patch(plt.Circle((0, 0), 1))": {"plt.gca().add_patch(plt.Circle((0, 0), 1))": "review"},
    "plt.plot(np.arange(60_000))": {"plt.plot(np.arange(55_000))": "review"},
}


@pytest.fixture(scope="module")
def drawn():
    codes = list({*PAIRS, *(code for students in PAIRS.values() for code in students)})
    done = subprocess.run([sys.executable, "-c", DRAW], input=json.dumps(codes), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return msgspec.json.decode(done.stdout, type=dict[str, list[Axes]])


def verdict(seen, expected):
    with np.errstate(all="ignore"):
        faults = compare_figures(seen, [axes for axes in expected if shows_anything(axes)])
    return (faults[0].status, faults[0].message) if faults else ("pass", "")


@pytest.mark.parametrize(("reference", "student"), [(key, code) for key in PAIRS for code in PAIRS[key]])
def test_a_pair_of_figures(drawn, reference, student):
    assert [axes.fault for axes in drawn[reference] + drawn[student] if axes.fault] == []
    status, message = verdict(drawn[student], drawn[reference])
    assert status == PAIRS[reference][student], message


def test_two_points_are_written_with_the_digits_that_differ(drawn):
    _, message = verdict(drawn["plt.plot(n, 1.7e9 + 30.25 * n)"], drawn["plt.plot(n, 1.7e9 + 60.5 * n)"])
    assert "(1, 1700000030.25); expected (1, 1700000060.5)" in message


def test_every_figure_shows_itself(drawn):
    for code, panels in drawn.items():
        if not any(axes.unread for axes in panels):
            assert verdict(panels, panels) == ("pass", ""), code


def panel(*series, **fields):
    return Axes(Axis("", None, None), Axis("", None, None), series, **fields)


SEEDED = settings(derandomize=True, deadline=None, max_examples=60)
VALUES = st.lists(st.integers(-500, 500).map(lambda number: number / 8), min_size=3, max_size=25)
KINDS = st.sampled_from(["line", "points", "bars"])


@SEEDED
@given(VALUES, KINDS, KINDS, st.data())
def test_a_series_equals_itself_in_any_form_and_no_changed_point_goes_unseen(y, kind, other_kind, data):
    x = tuple(3.0 * index + 10 for index in range(len(y)))
    reference = [panel(Series(kind, x, tuple(y)))]
    assert verdict([panel(Series(other_kind, x[::-1], tuple(y[::-1])))], reference)[0] == "pass"
    y[data.draw(st.integers(0, len(y) - 1))] += data.draw(st.sampled_from([-7, 0.5]))
    assert verdict([panel(Series(other_kind, x, tuple(y)))], reference)[0] == "fail"


def histogram(values, bins, known):
    heights, edges = np.histogram(values, bins)
    centres = (edges[1:] + edges[:-1]) / 2
    counted = tuple(np.sort(values)) if known else ()
    return [panel(Series("bars", tuple(centres), tuple(heights * 1.0), edges=tuple(edges), counted=counted))]


@SEEDED
@given(st.integers(0, 999), st.integers(4, 30), st.integers(4, 30), st.booleans(), st.booleans(), st.booleans())
def test_any_bins_pass_and_a_lost_value_fails(seed, bins, other_bins, known, other_known, whole):
    values = np.random.default_rng(seed).normal(40, 9, 150)
    values = values.round() if whole else values
    reference = histogram(values, bins, known)
    assert verdict(histogram(values, other_bins, other_known), reference)[0] == "pass"
    assert (
        verdict(histogram(np.delete(values, np.argsort(values)[75]), other_bins, other_known), reference)[0] == "fail"
    )


NUMBER = st.sampled_from([None, 0.0, 1.0, 2.0, -1.5, 1e308, -1e308, 1e-320])
TEXTS = st.lists(st.sampled_from(["", "a", "1", "2024-01", "9999-99"]), max_size=3).map(tuple)


@st.composite
def odd_panels(draw):
    def numbers(count):
        return tuple(draw(NUMBER) for _ in range(count))

    def axis():
        ticks = draw(TEXTS)
        flags = {name: draw(st.booleans()) for name in ("dates", "logarithmic", "fixed")}
        return Axis("", draw(NUMBER), draw(NUMBER), draw(TEXTS), ticks, numbers(len(ticks)), **flags)

    series = []
    for _ in range(draw(st.integers(0, 3))):
        count, kind = draw(st.integers(0, 4)), draw(st.sampled_from(["line", "points", "bars", "area", "guide"]))
        edges = tuple(each or 0 for each in numbers(draw(st.sampled_from([0, count + 1]))))
        series.append(Series(kind, numbers(count), numbers(count), horizontal=draw(st.booleans()), edges=edges))
    grids = tuple(Grid(2, 2, (2, 2, 1), numbers(4), numbers(2), numbers(2)) for _ in range(draw(st.integers(0, 1))))
    return Axes(axis(), axis(), tuple(series), grids=grids)


@settings(SEEDED, max_examples=300)
@given(odd_panels(), odd_panels())
def test_empty_huge_and_missing_numbers_give_a_verdict(seen, expected):
    assert verdict([seen], [expected])[0] in ("pass", "partial", "fail", "review")
