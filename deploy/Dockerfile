FROM python:3.12-slim
# The fonts are for charts as PNG, Chinese labels included.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-liberation fonts-noto-cjk && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY . .
RUN pip install --no-cache-dir -r requirements.txt "gunicorn>=23" && useradd --create-home blindtaste
USER blindtaste
CMD ["gunicorn", "blindtaste.wsgi", "--bind", "0.0.0.0:8000", "--workers", "3", "--threads", "4"]
