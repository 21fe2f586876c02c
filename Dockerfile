FROM python:3.11-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY app app
COPY migrations migrations
COPY static static
COPY templates templates
RUN pip install --no-cache-dir --constraint constraints.txt ".[postgres]" \
    && useradd --system --uid 10001 tablekeep \
    && install --directory --owner tablekeep --mode 700 /data

USER tablekeep
WORKDIR /data
ENV TABLEKEEP_DATA=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["tablekeep", "serve", "--host", "0.0.0.0"]
