"""The peer for frames: two pyqtgraph plots, with shading, points, a line and a curve, and nothing else."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QHBoxLayout, QWidget

from neuronscope.engine.data.dataset import Dataset

GRID = 100


class BareWindow(QWidget):
    def __init__(self, data: Dataset) -> None:
        super().__init__()
        plane, loss = pg.PlotWidget(), pg.PlotWidget()
        layout = QHBoxLayout(self)
        layout.addWidget(plane)
        layout.addWidget(loss)
        self._shading = pg.ImageItem(axisOrder="row-major")
        self._shading.setLookupTable(pg.ColorMap(None, ["orange", "white", "blue"]).getLookupTable(nPts=256))
        plane.addItem(self._shading)
        for label, brush in enumerate(("orange", "blue")):
            plane.addItem(pg.ScatterPlotItem(pos=data.X[data.y == label, :2], brush=brush, size=9))
        self._line, self._curve = plane.plot(), loss.plot()
        plane.setRange(xRange=(-4, 4), yRange=(-4, 4), padding=0)
        loss.setRange(xRange=(0, 200), yRange=(0, 1))
        self._across, self._up = np.meshgrid(np.linspace(-4, 4, GRID), np.linspace(-4, 4, GRID))
        self._random = np.random.default_rng()

    def step(self) -> None:
        slope = self._random.normal()
        self._shading.setImage(slope * self._across - self._up, levels=(-4, 4))
        self._shading.setRect(QRectF(-4, -4, 8, 8))
        self._line.setData([-4, 4], [-4 * slope, 4 * slope])
        self._curve.setData(np.exp(-np.arange(200) / 50) * self._random.uniform(0.9, 1))
